import type { Condition } from "../algebra/condition";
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
  readonly ruleWitness?: readonly Remark[];
  /** Every loop, in source order. */
  readonly loops?: readonly LoopOutline[];
  /** The initial states from which the quantity has no value, since its condition has probability 0. */
  readonly undefinedWhere?: Condition;
  /** The result is the chance that the value is `variable`. The table has every value with a chance, in order. */
  readonly distribution?: { readonly variable: string; readonly table?: readonly Outcome[] };
  /** What was proved of the measures from which a quantity is made. In them, a rejected run counts as 0. */
  readonly measures?: readonly MeasureFinding[];
  /** How an adversary reaches the extreme value. */
  readonly policy?: readonly PolicyRule[];
  /** States where an invariant is not inductive, with both sides there. They refute nothing. */
  readonly inductionFailures?: readonly InductionFailure[];
  /** A run from the witness to an `assert` that fails. */
  readonly trace?: readonly TraceStep[];
  /** Ways in which the program can go wrong. */
  readonly faults?: readonly Fault[];
  /** An allowed initial state from which some runs never end. They count as 0. */
  readonly endless?: Point;
  /** Proved bounds on a quantity that has no closed form, from every allowed initial state. */
  readonly lower?: Expression;
  readonly upper?: Expression;
  /** Simulated means, which prove nothing. */
  readonly estimates?: readonly Estimate[];
}

export interface Outcome {
  readonly value: Expression;
  readonly probability: Expression;
}

export interface MeasureFinding {
  readonly name: string;
  readonly relation: "==" | "<=" | ">=";
  readonly value: Expression;
  readonly invariant?: Expression;
  readonly rule?: string;
}

export interface PolicyRule {
  /** Of the `[]` or the `choose`. */
  readonly site: Site;
  /** Such as "left where x < 3, and else right". */
  readonly description: string;
}

export interface Remark {
  readonly description: string;
  readonly value?: Expression;
}

/** A loop's part in a proof. One whose value the query does not need has only a support. */
export interface LoopOutline {
  readonly site: Site;
  /** Holds whenever the loop tests its guard. */
  readonly support: Condition;
  readonly invariant?: Expression;
  /** The same over the helper variables of the lowering, where the program has any. */
  readonly loweredInvariant?: Expression;
  readonly rule?: string;
  /** Why the loop ends, where the rule needs that. */
  readonly termination?: readonly Remark[];
  /** What else the rule rests on. */
  readonly remarks?: readonly Remark[];
}

export interface InductionFailure {
  /** Of the loop. */
  readonly site: Site;
  readonly state: Point;
  readonly invariant: Expression;
  readonly afterOneStep: Expression;
}

export interface Fault {
  readonly site: Site;
  readonly code: "leaves-type" | "undefined-value" | "negative-cost" | "bad-probability" | "bad-index";
  readonly message: string;
  /** An allowed initial state from which a run reaches the fault. */
  readonly state: Point;
  readonly trace: readonly TraceStep[];
}

/** The state before one statement of a run. The middle of a long run is left out. */
export interface TraceStep {
  /** From 0. */
  readonly step: number;
  readonly site: Site;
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
