/**
 * Linear programs over doubles, on glpk.js. It accepts violations of about 1e-7, relative to the
 * largest coefficient of a row, so a solution is a proposal and never a proof.
 */
import type { GLPK, LP, Result } from "glpk.js/node";
import type { Deadline } from "../core/deadline";

/** A side that is left out is infinite. */
export interface Bounds {
  readonly lower?: number;
  readonly upper?: number;
}

/** Bounds the sum of `coefficients[j] * x[j]`. Missing coefficients are 0. */
export interface Row extends Bounds {
  readonly coefficients: ArrayLike<number>;
}

export interface LinearProgram {
  readonly maximise: ArrayLike<number>;
  /** One entry for each unknown; `{}` leaves it free. */
  readonly unknowns: readonly Bounds[];
  readonly rows: readonly Row[];
}

export type LinearSolution =
  | {
      readonly kind: "optimal";
      readonly values: Float64Array;
      readonly objective: number;
    }
  /** `failed`: a number was not finite, or the simplex method stalled. */
  | { readonly kind: "infeasible" | "unbounded" | "failed" };

export async function solveLinearProgram(
  program: LinearProgram,
  deadline: Deadline,
): Promise<LinearSolution> {
  const { maximise, unknowns, rows } = program;
  if ([...unknowns, ...rows].some(({ lower = -Infinity, upper = Infinity }) => lower > upper)) {
    return { kind: "infeasible" };
  }
  if ([...unknowns, ...rows].some(({ lower, upper }) => Number.isNaN(lower) || Number.isNaN(upper))) {
    return { kind: "failed" };
  }
  // glpk.js scales only when it presolves, and then cannot tell infeasible from unbounded.
  const scales = rows.map(({ coefficients }) => scaleOf(coefficients));
  const objectiveScale = scaleOf(maximise);
  if (![objectiveScale, ...scales].every(Number.isFinite)) return { kind: "failed" };
  deadline.check();
  const glpk = await (loading ??= import("glpk.js/node").then(({ default: load }) => load()));
  const result = simplex(glpk, modelOf(glpk, program, scales), deadline);
  if (result?.status === glpk.GLP_NOFEAS) return { kind: "infeasible" };
  if (result?.status === glpk.GLP_UNBND) return { kind: "unbounded" };
  if (result?.status !== glpk.GLP_OPT) return { kind: "failed" };
  return {
    kind: "optimal",
    values: Float64Array.from(unknowns, (_, index) => result.vars[index]!),
    objective: result.z * objectiveScale,
  };
}

const PIVOTS_BETWEEN_CHECKS = 250;

let loading: Promise<GLPK> | undefined;

class Stalled extends Error {}

/** The callback is the only way to stop glpk.js by a count of pivots. Each stretch is longer than the last. */
function simplex(glpk: GLPK, model: LP, deadline: Deadline): Result["result"] | undefined {
  const mostPivots = 1000 + 10 * (model.subjectTo.length + model.bounds!.length);
  let [stretch, pivots] = [PIVOTS_BETWEEN_CHECKS, 0];
  const call = (progress: unknown): void => {
    // Despite its declared type, the callback is given the inner result. It is also called after the last pivot.
    if ([glpk.GLP_OPT, glpk.GLP_NOFEAS, glpk.GLP_UNBND].includes((progress as Result["result"]).status))
      return;
    deadline.check();
    pivots += stretch += PIVOTS_BETWEEN_CHECKS;
    if (pivots > mostPivots) throw new Stalled();
  };
  try {
    return glpk.solve(model, { msglev: glpk.GLP_MSG_OFF, cb: { call, each: PIVOTS_BETWEEN_CHECKS } }).result;
  } catch (error) {
    if (error instanceof Stalled) return undefined;
    throw error;
  }
}

function modelOf(glpk: GLPK, { maximise, unknowns, rows }: LinearProgram, scales: readonly number[]): LP {
  // GLPK aborts on a program without unknowns, so such a program gets one that nothing mentions.
  const columns = unknowns.length > 0 ? unknowns : [{}];
  const names = columns.map((_, index) => String(index));
  const terms = (coefficients: ArrayLike<number>, scale: number): LP["objective"]["vars"] => {
    const found = [];
    for (let index = 0; index < coefficients.length; index++) {
      const coef = coefficients[index]! / scale;
      if (Math.abs(coef) > 1e-30) found.push({ name: names[index]!, coef });
    }
    return found;
  };
  const range = (bounds: Bounds, scale: number): LP["subjectTo"][number]["bnds"] => {
    const lb = Math.max((bounds.lower ?? -Infinity) / scale, -Number.MAX_VALUE);
    const ub = Math.min((bounds.upper ?? Infinity) / scale, Number.MAX_VALUE);
    const [hasLower, hasUpper] = [lb > -Number.MAX_VALUE, ub < Number.MAX_VALUE];
    if (hasLower && hasUpper) return { type: lb === ub ? glpk.GLP_FX : glpk.GLP_DB, lb, ub };
    return { type: hasLower ? glpk.GLP_LO : hasUpper ? glpk.GLP_UP : glpk.GLP_FR, lb, ub };
  };
  return {
    name: "program",
    objective: { direction: glpk.GLP_MAX, name: "objective", vars: terms(maximise, scaleOf(maximise)) },
    subjectTo: rows.map((row, index) => ({
      name: String(index),
      vars: terms(row.coefficients, scales[index]!),
      bnds: range(row, scales[index]!),
    })),
    bounds: columns.map((bounds, index) => ({ name: names[index]!, ...range(bounds, 1) })),
  };
}

/** The largest magnitude, or 1 where all are 0. */
export function scaleOf(coefficients: ArrayLike<number>): number {
  let largest = 0;
  for (let index = 0; index < coefficients.length; index++) {
    largest = Math.max(largest, Math.abs(coefficients[index]!));
  }
  return largest === 0 ? 1 : largest;
}
