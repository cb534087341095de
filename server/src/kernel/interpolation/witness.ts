import type { Claim } from "../../core/claim";
import { pointText, type Point } from "../../core/variables";
import { hasSolutionNear } from "../../provers/intervals/krawczyk";
import { failureOf, isCounterexample } from "../../provers/points/point-check";
import { judged, type VerificationCondition } from "../verification-condition";

export interface Witness {
  readonly witness: Point;
  /** For a point with no closed form: in each variable, a true witness is at most so far from the given one. */
  readonly witnessRadius?: number;
}

/** That one of the claims fails at the witness. */
export function failsAt(
  claims: readonly Claim[],
  { witness, witnessRadius }: Witness,
): VerificationCondition {
  if (witnessRadius === undefined) {
    const fails = claims.some((claim) => isCounterexample(claim, witness));
    return judged("exact evaluation", `The claim fails at ${pointText(witness)}.`, fails);
  }
  const fails = claims.some((claim) =>
    hasSolutionNear(failureOf(claim), claim.variables, witness, witnessRadius),
  );
  return judged(
    "Krawczyk's test",
    `The claim fails within ${witnessRadius} of ${pointText(witness)}.`,
    fails,
  );
}
