/**
 * What all proof rules share. With T the number of iterations and X(n) the state after n of them,
 * Φ^n(I) = Φ^n(0) + E([T > n] * I(X(n))) + a term for the runs that end just then, and Φ^n(0) tends to the
 * true value. So an inductive I stands to the true value as it does to Φ(I), once that remainder is shown
 * to vanish or to have the right sign. Runs that stay in an inner loop for ever add nothing to it.
 */
import type { Expression } from "../../../algebra/expression";
import type { Context } from "../../../core/context";
import type { ExpectationDetails } from "../../../core/expectation-details";
import { joinProofs, type Derivation, type Proof } from "../proof";
import type { Direction, LoopTask } from "../task";
import type { LoopView } from "./loop-view";

export type Witness = NonNullable<ExpectationDetails["ruleWitness"]>;

export interface Evidence extends Proof {
  readonly witness: Witness;
}

/** An invariant that is known to be inductive in the given direction. */
export interface Candidate {
  readonly task: LoopTask;
  readonly view: LoopView;
  readonly invariant: Expression;
  readonly direction: Direction;
  /** Proves that the post has one sign where the loop ends. One that has not must be shown integrable. */
  readonly postSign: () => Promise<({ readonly isNonNegative: boolean } & Proof) | undefined>;
  /** An upper bound on the mean number of iterations, where the dear search for one is allowed and succeeds. */
  readonly solveRunningTime: () => Promise<Derivation | undefined>;
}

export interface Rule {
  readonly name: string;
  /** Proves the side conditions. */
  readonly apply: (candidate: Candidate, context: Context) => Promise<Evidence | undefined>;
}

export function joinEvidence(...parts: (Proof | Evidence)[]): Evidence {
  return {
    ...joinProofs(...parts),
    witness: parts.flatMap((part) => ("witness" in part ? part.witness : [])),
  };
}

/** A step that no formula expresses, and that the result shows as well. */
export function shown(description: string, value?: Expression): Evidence {
  return {
    obligations: [{ description: `${description}.` }],
    provers: [],
    witness: [{ description, value }],
  };
}

/** Whether the post needs the same side condition as the invariant. An exact invariant ends as the post. */
export async function postNeedsCheck({ direction, postSign }: Candidate): Promise<Proof | "needs check"> {
  return direction === "exact" ? joinProofs() : ((await postSign()) ?? "needs check");
}
