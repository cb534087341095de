/** Learns h from uniform samples of sets that may overlap, by giving up on the samples that are hardest to fit. */
import type { Comparison } from "../../../algebra/condition";
import type { Deadline } from "../../../core/deadline";
import { lowestExamples, without } from "./examples";
import type { FeatureSpace, Points } from "./feature-space";
import { NOISE, WIDE, WIDEST } from "./learn";
import { roundings } from "./rounding";
import { inequality } from "./template";
import { widestFit } from "./fits";

/** An inequality that is right about all but `mostErrors` of the points. */
export function softFit(
  space: FeatureSpace,
  points: Points,
  mostErrors: number,
  deadline: Deadline,
): Comparison | undefined {
  let examples = space.examplesOf(points);
  const meanDifference = space.meanDifference(points);
  if (examples.width > WIDE) {
    const [rounded] = roundings(
      space,
      examples,
      meanDifference,
      { base: 0 },
      examples.width > WIDEST ? 1000 : 3,
    );
    if (rounded) return inequality(rounded.h, ">");
    if (examples.width > WIDEST) return undefined;
  }
  let guess = meanDifference;
  for (let round = 0; round <= MOST_DISCARDS; round++) {
    const fit = widestFit(examples, { meanDifference, guess, least: -1 }, deadline);
    if (!fit) return undefined;
    guess = fit.coefficients;
    if (fit.slope > NOISE) {
      const [rounded] = roundings(space, examples, guess, { base: fit.slope / 4 });
      return rounded && inequality(rounded.h, ">");
    }
    examples = without(
      examples,
      new Set(lowestExamples(examples, guess, Math.ceil(mostErrors / MOST_DISCARDS))),
    );
  }
  return undefined;
}

const MOST_DISCARDS = 5;
