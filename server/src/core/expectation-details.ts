import type { Expression } from "../algebra/expression";
import type { Site } from "./program";
import type { Point } from "./variables";

/** The parts of an answer that only expectation problems have. */
export interface ExpectationDetails {
  /** The invariant of the first outermost loop. */
  readonly invariant?: Expression;
  /** The proof rule that ties the invariant to the true value. */
  readonly rule?: string;
  /** Why the rule applies, such as a ranking function. */
  readonly ruleWitness?: readonly { readonly description: string; readonly value?: Expression }[];
  /** States where an invariant is not inductive, with both sides there. They refute nothing. */
  readonly inductionFailures?: readonly InductionFailure[];
  /** Ways in which the program can go wrong. */
  readonly faults?: readonly Fault[];
  /** An allowed initial state from which some runs never end. They count as 0. */
  readonly endless?: Point;
  /** Simulated means, which prove nothing. */
  readonly estimates?: readonly Estimate[];
}

export interface InductionFailure {
  readonly state: Point;
  readonly invariant: Expression;
  readonly afterOneStep: Expression;
}

export interface Fault {
  readonly site: Site;
  readonly code: "leaves-type" | "undefined-value" | "negative-cost" | "bad-probability";
  readonly message: string;
  /** An allowed initial state from which a run reaches the fault. */
  readonly state: Point;
}

export interface Estimate {
  readonly state: Point;
  readonly mean: number;
  /** Half the width of the 95% confidence interval. */
  readonly margin: number;
  readonly runs: number;
  /** Runs that were stopped before they ended. */
  readonly cutRuns: number;
}
