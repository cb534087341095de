/**
 * Learns h on one template: fits the pool, searches the sets for points that the fit gets wrong, and repeats.
 * Only roundings that survive this search are proposed, so that the provers see few false ones.
 */
import type { Comparison } from "../../algebra/condition";
import type { Deadline } from "../../core/deadline";
import type { Pool } from "../regions/sample-pool";
import { lowestExamples, sparsestFit, type Examples } from "./examples";
import { pointsOf, type FeatureSpace } from "./feature-space";
import { roundings, type Rounded } from "./rounding";
import { inequality } from "./template";
import { widestFit, type Fit } from "./widest-fit";

/** Margins within this of 0 cannot be told from it. */
export const NOISE = 2e-6;

/** Proposes inequalities. Counterexamples that are added to the pool in between are taken into account. */
export async function* learn(
  space: FeatureSpace,
  pool: Pool,
  deadline: Deadline,
): AsyncGenerator<Comparison> {
  const examplesNow = (): Examples => space.examplesOf(pointsOf(pool));
  const meanDifference = space.meanDifference(pointsOf(pool));
  const survives = ({ coefficients }: Rounded, floor: number): boolean =>
    space.challenge(pool, coefficients, Math.max(4 * floor, 0)) >= floor;

  // In many dimensions a linear program needs many examples, and the direction between the means often does.
  for (let attempt = 0; space.template.length > WIDE && attempt < 3; attempt++) {
    const [rounded] = roundings(space, examplesNow(), meanDifference, 0, 3);
    if (rounded && survives(rounded, 0)) yield inequality(rounded.h, ">");
  }
  if (space.template.length > WIDEST) return;

  let guess = meanDifference;
  for (let round = 0, stalls = 0; round < MOST_ROUNDS && stalls < MOST_STALLS; round++) {
    const fit = await widestFit(examplesNow(), { meanDifference, guess, least: -NOISE }, deadline);
    if (!fit) return;
    const { coefficients, margin } = fit;
    guess = coefficients;
    const lowest = space.challenge(pool, coefficients, margin);
    if (margin > NOISE && lowest >= margin / 2) {
      const rounded = await simplified(space, pool, fit, deadline);
      if (rounded) yield inequality(rounded.h, ">");
    } else if (margin < THIN) {
      // The sets may touch. Then only the exact coefficients will do, and those are mostly simple.
      const hasSettled = lowest >= -NOISE;
      if (hasSettled) stalls++;
      for (const floor of hasSettled ? [-1e-11, -NOISE] : [-NOISE]) {
        const [rounded] = roundings(space, examplesNow(), coefficients, floor, hasSettled ? Infinity : 30);
        if (!rounded || !survives(rounded, floor)) continue;
        yield inequality(rounded.h, ">");
        yield inequality(rounded.h, ">=");
      }
    }
  }
}

/** Templates with more functions than these are wide, and too wide for linear programs to be quick. */
export const WIDE = 12;
export const WIDEST = 150;
const MOST_ROUNDS = 60;
const MOST_STALLS = 5;
const THIN = 1e-2;
const MOST_SPARSE_FITS = 8;

/** Gives up part of the margin for fewer terms and smaller numbers. */
async function simplified(
  space: FeatureSpace,
  pool: Pool,
  { coefficients, margin }: Fit,
  deadline: Deadline,
): Promise<Rounded | undefined> {
  const weights = space.template.map((_, column) => 1 + column / space.template.length);
  let guess = coefficients;
  for (let attempt = 0; attempt <= MOST_SPARSE_FITS; attempt++) {
    const examples = space.examplesOf(pointsOf(pool));
    const start = lowestExamples(examples, guess, 3 * examples.width + 10);
    const sparse =
      attempt < MOST_SPARSE_FITS
        ? await sparsestFit(examples, () => 1, { weights, largest: Infinity, start }, deadline)
        : undefined;
    guess = sparse?.map((value) => value * margin) ?? coefficients;
    const [rounded] = roundings(space, examples, guess, margin / 3);
    if (rounded && space.challenge(pool, rounded.coefficients, margin) >= margin / 6) return rounded;
    if (!sparse) break;
  }
  return undefined;
}
