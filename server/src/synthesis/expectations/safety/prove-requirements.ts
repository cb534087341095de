/** Tries to prove every requirement of a program from given supports. */
import type { Condition } from "../../../algebra/condition";
import type { Context } from "../../../core/context";
import type { Supports } from "../../../core/program";
import type { Point } from "../../../core/variables";
import { requirementClaims, type PlacedRequirement, type Subject } from "../../../kernel/safety";
import { decide } from "../../../kernel/verification-condition";
import type { Effort } from "../../../provers/prove";

/** A requirement that was not proved. */
export interface Doubt {
  readonly requirement: PlacedRequirement;
  /** What it asks of the state at the start of the program or of a loop's body. */
  readonly goal: Condition;
  /** A state where that fails, which no run need reach. */
  readonly point?: Point;
}

export async function doubtsAbout(
  problem: Subject,
  supports: Supports,
  effort: Effort,
  context: Context,
): Promise<Doubt[]> {
  const doubts = new Map<PlacedRequirement, Doubt>();
  for (const { tag, claim } of requirementClaims(problem, supports)) {
    if (doubts.has(tag)) continue;
    const verdict = await decide(claim, context, doubts.size > 0 ? "quick" : effort);
    if (verdict.kind === "valid") continue;
    doubts.set(tag, {
      requirement: tag,
      goal: claim.goal,
      point: "point" in verdict ? verdict.point : undefined,
    });
  }
  return [...doubts.values()];
}
