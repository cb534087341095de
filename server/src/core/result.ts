import type { Node } from "../algebra/traverse";
import type { VerificationCondition } from "./claim";
import type { ExpectationDetails } from "./expectation-details";
import type { InterpolationDetails } from "./interpolation-details";
import type { SystemDetails } from "./system";
import type { Point } from "./variables";

export type Status = "proved" | "pac" | "inductive" | "refuted" | "unknown";

/** What an engine says of a problem, as plain data. */
export interface Answer extends InterpolationDetails, SystemDetails, ExpectationDetails {
  readonly status: Status;
  /**
   * The interpolant, closed form or bound, exactly as it was checked. With the status `unknown` it is
   * the best candidate, and unverified.
   */
  readonly result?: Node;
  /** Why the status is no better, and what to try; or what the witness shows. Plain sentences. */
  readonly reason?: string;
  /** A common point or a counterexample, checked exactly. */
  readonly witness?: Point;
  /** The methods that proved the obligations. */
  readonly provers?: readonly string[];
  /** Every step on which the status `proved` rests. */
  readonly obligations?: readonly VerificationCondition[];
  /** The proof object that the kernel checked. */
  readonly proof?: unknown;
  /** The functions that the learner combined. */
  readonly features?: readonly Node[];
  readonly rounds?: readonly Round[];
}

export interface Result extends Answer {
  /** The query's own wall time. */
  readonly ms: number;
}

/** One turn of guessing and checking. */
export interface Round {
  readonly candidate?: Node;
  /** In a few words, such as "3 counterexamples". */
  readonly outcome: string;
  readonly loss?: number;
}
