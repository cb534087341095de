/**
 * If the number of iterations is bounded by a function of the first state, any inductive I holds:
 * past that number no run is left, so the remainder is 0. Whether a signed post is integrable over the
 * whole program is checked in integrability.ts.
 */
import type { Rule } from "./rule";

export const boundedIterations: Rule = { needs: "bounded", conditions: () => [] };
