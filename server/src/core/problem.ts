/** A query with everything that it needs, as plain data: no names to resolve and no places in a text. */
import type { Condition } from "../algebra/condition";
import { constantOf, type Expression } from "../algebra/expression";
import { mentionsOnly } from "../algebra/queries";
import type { FormulaProblem } from "./formula-problem";
import { contains, hasAdversary, type Loop, type LoopHint, type Site, type Statement } from "./program";
import type { Measure, Quantity } from "./quantity";
import type { SystemProblem } from "./system";
import type { Variables } from "./variables";

export type Problem = FormulaProblem | SystemProblem | InterpolationProblem | ProgramProblem;

export interface CommonOptions {
  readonly seed: number;
  /** In seconds. */
  readonly timeout: number;
}

export interface InterpolationProblem {
  readonly kind: "interpolation";
  readonly phi: Formula;
  readonly psi: Formula;
  /** The condition of `prove C separates phi, psi`. Without it, one is to be learned. */
  readonly separator?: Condition;
  /** Whether to report a formula that is empty, or cut by a function's domain. A person seldom means that; a tool may. */
  readonly reportsSlips?: boolean;
  /** Whether the query sets `epsilon`, `beta` or `method`. If not, a common point outranks a PAC interpolant. */
  readonly asksForPac?: boolean;
  /** Whether a PAC claim would be of no use to the caller. */
  readonly needsProof?: boolean;
  readonly options: InterpolationOptions;
}

export interface Formula {
  /** What to call it: the name of its `let`, or else `phi` or `psi`. The two names of a problem differ. */
  readonly name: string;
  /** The ranges of its variables are part of it. */
  readonly condition: Condition;
  /** The variables that it mentions, in order of declaration. */
  readonly variables: readonly string[];
  /** Those of them that are not real. */
  readonly integers?: Variables;
}

export interface InterpolationOptions extends CommonOptions {
  readonly method: "auto" | "scenario";
  /** Without it, one comparison is preferred where all variables are real. */
  readonly shape?: "any" | "inequality";
  readonly epsilon: number;
  readonly beta: number;
  readonly degree?: number;
  readonly template?: readonly Expression[];
  readonly margin: number;
  readonly maxCoefficient: number;
  readonly maxGap: number;
}

/** A query about a program. With an adversary, claims and bounds are about every adversary. */
export interface ProgramProblem {
  readonly kind: "expectation";
  readonly variables: Variables;
  /** The variables that are assigned before they are read, and that no result or witness mentions. */
  readonly locals?: ReadonlySet<string>;
  /** The locals that the lowering made up, such as `done$`, the flag of a `break`. Each has a `$` in its name. */
  readonly helpers?: ReadonlySet<string>;
  /** Ranges, `assume` and `when`. It restricts the initial states only. */
  readonly initial: Condition;
  readonly program: Statement;
  readonly quantity: Quantity;
  /** Whether the query writes a mean as `wpe(e)`, and not as `E(e)`. */
  readonly writesWpe?: boolean;
  readonly goal: Goal;
  /** `after n`: at most so many iterations of the last outermost loop, or the limit of that. A new n is in `variables`. */
  readonly horizon?: Expression | "infinity";
  readonly options: ExpectationOptions;
}

/** What the searches solve: one measure, which no `observe` divides, and a goal with no `infinity` in it. */
export interface ExpectationProblem extends ProgramProblem {
  readonly quantity: Measure;
  readonly goal: MeasureGoal;
  readonly horizon?: undefined;
  /** Where the program is another one cut off by `after`. */
  readonly cut?: Cut;
}

/** The program is `prefix`, and then `loop` for at most so many steps. With `isLimit`, the steps are a new variable. */
export interface Cut {
  readonly prefix: Statement;
  readonly loop: Loop;
  readonly steps: Expression;
  readonly isLimit: boolean;
}

export type Optimum = "max" | "min";

export type MeasureGoal =
  | { readonly kind: "find"; readonly optimum?: Optimum }
  | { readonly kind: "bound"; readonly fromBelow?: boolean }
  | { readonly kind: "prove"; readonly relation: "<=" | ">=" | "=="; readonly bound: Expression };

export type Goal =
  | MeasureGoal
  | { readonly kind: "prove"; readonly relation: "<" | ">"; readonly bound: Expression }
  /** Its quantity is the mean number of iterations, which need not be finite. */
  | { readonly kind: "terminates" }
  /** Of the post of its quantity, a `wpe`. */
  | { readonly kind: "distribution" };

export interface ExpectationOptions extends CommonOptions {
  readonly method: "auto" | "model_tree" | "soft_tree";
  /** For the first outermost loop. */
  readonly invariant?: Expression;
  readonly hints?: ReadonlyMap<Site, LoopHint>;
  readonly features: readonly Expression[];
  readonly states: number;
  readonly runs: number;
  readonly sampleUpTo: number;
}

export const DEFAULT_COMMON_OPTIONS: CommonOptions = { seed: 1, timeout: 30 };

export const DEFAULT_INTERPOLATION_OPTIONS: InterpolationOptions = {
  ...DEFAULT_COMMON_OPTIONS,
  method: "auto",
  epsilon: 0.01,
  beta: 1e-6,
  margin: 0.1,
  maxCoefficient: 10,
  maxGap: 10,
};

export const DEFAULT_EXPECTATION_OPTIONS: ExpectationOptions = {
  ...DEFAULT_COMMON_OPTIONS,
  method: "auto",
  features: [],
  states: 500,
  runs: 500,
  sampleUpTo: 20,
};

/** The same problem, if it asks about one measure just as that is. */
export function asMeasured(problem: ProgramProblem): ExpectationProblem | undefined {
  const { quantity, goal, program, horizon } = problem;
  const isCost = quantity.kind === "ert" && quantity.counts !== "failures";
  const isMeasure =
    isCost || ((quantity.kind === "wpe" || quantity.kind === "ert") && !contains(program, "observe"));
  const isPlain =
    goal.kind === "prove"
      ? goal.relation.length === 2 && mentionsOnly(goal.bound, problem.variables)
      : goal.kind === "find" || goal.kind === "bound";
  return isMeasure && isPlain && !horizon ? (problem as ExpectationProblem) : undefined;
}

/** Whether the query claims that no assertion fails. */
export function claimsSafety({ quantity, goal }: ExpectationProblem): boolean {
  const isZero = goal.kind === "prove" && goal.relation !== ">=" && constantOf(goal.bound)?.numerator === 0n;
  return isZero && quantity.kind === "ert" && quantity.counts === "failures";
}

/** The extreme over adversaries that decides the query. An equation needs both, and so has none. */
export function optimumOf({ goal, program }: ExpectationProblem): Optimum | undefined {
  if (!hasAdversary(program)) return undefined;
  if (goal.kind !== "prove") return goal.kind === "find" ? goal.optimum : goal.fromBelow ? "min" : "max";
  return ({ "<=": "max", ">=": "min", "==": undefined } as const)[goal.relation];
}
