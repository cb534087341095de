/** What the proof rules share. */
import type { Invariant } from "../loop-proof";
import type { LoopQuestion, LoopView } from "../loop-view";
import { hasSign, type Sign } from "../magnitudes";
import type { Strength } from "../termination/termination";
import { refusal, type VerificationCondition } from "../verification-condition";

/** An invariant that is inductive in its direction. */
export interface Candidate extends Invariant {
  readonly question: LoopQuestion;
  readonly view: LoopView;
}

export interface Rule<Constants = object> {
  /** How quickly the loop must end, if it must. */
  readonly needs?: Strength;
  /** The other side conditions. */
  readonly conditions: (constants: Constants, candidate: Candidate) => VerificationCondition[];
}

/** That the post has one sign where the loop ends, as the cost has. Then the true value exists. */
export function postHasSign(sign: Sign | undefined, { question, view }: Candidate): VerificationCondition[] {
  if (!sign || (sign === "<=" && question.cost !== "none"))
    return [refusal("The post and the cost must have one sign.")];
  return [hasSign("the post", question.post, sign, view.ended)];
}

/** For a rule that bounds the invariant. An exact one ends as the post, which then needs no sign. */
export function postIsTame(sign: Sign | undefined, candidate: Candidate): VerificationCondition[] {
  return candidate.direction === "exact" ? [] : postHasSign(sign, candidate);
}
