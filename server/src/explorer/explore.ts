import type { Context } from "../core/context";
import type { Choice, Exploration, Subject } from "./exploration";
import { exploreExpectation } from "./expectation-plots";
import { exploreInterpolation } from "./interpolant-plots";
import { exploreSystem } from "./phase-portrait";

export interface ExplorationRequest extends Subject {
  readonly choice?: Choice;
}

export async function explore(
  { problem, answer, choice = {} }: ExplorationRequest,
  context: Context,
): Promise<Exploration> {
  if (problem.kind === "system") return exploreSystem({ problem, answer }, choice, context);
  if (problem.kind === "formula") return { plots: [], variables: [], notes: [] };
  if (problem.kind === "interpolation") return exploreInterpolation({ problem, answer }, choice);
  return exploreExpectation({ problem, answer }, choice, context);
}
