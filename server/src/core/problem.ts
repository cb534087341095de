/** A query with everything that it needs, as plain data: no names to resolve and no places in a text. */
import type { Condition } from "../algebra/condition";
import type { Expression } from "../algebra/expression";
import type { Statement } from "./program";
import type { Variables } from "./variables";

export type Problem = InterpolationProblem | ExpectationProblem;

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
  readonly options: InterpolationOptions;
}

export interface Formula {
  /** What to call it: the name of its `let`, or else `phi` or `psi`. The two names of a problem differ. */
  readonly name: string;
  /** The ranges of its variables are part of it. */
  readonly condition: Condition;
  /** The real variables that it mentions, in order of declaration. */
  readonly variables: readonly string[];
}

export interface InterpolationOptions extends CommonOptions {
  readonly method: "auto" | "scenario";
  readonly epsilon: number;
  readonly beta: number;
  readonly degree?: number;
  readonly template?: readonly Expression[];
  readonly margin: number;
  readonly maxCoefficient: number;
  readonly maxGap: number;
}

export interface ExpectationProblem {
  readonly kind: "expectation";
  readonly variables: Variables;
  /** Ranges, `assume` and `when`. It restricts the initial states only. */
  readonly initial: Condition;
  readonly program: Statement;
  readonly quantity: Quantity;
  readonly goal: Goal;
  readonly options: ExpectationOptions;
}

export type Quantity =
  | { readonly kind: "wpe"; readonly post: Expression }
  | { readonly kind: "ert"; readonly counts: "ticks" | "iterations" };

export type Goal =
  | { readonly kind: "find" }
  | { readonly kind: "bound" }
  | { readonly kind: "prove"; readonly relation: "<=" | ">=" | "=="; readonly bound: Expression };

export interface ExpectationOptions extends CommonOptions {
  readonly method: "auto" | "model_tree" | "soft_tree";
  readonly invariant?: Expression;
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
