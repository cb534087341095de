/**
 * Learns h on one template: fits the pool, searches the sets for points that the fit gets wrong, and repeats.
 * Only roundings that survive this search are proposed, so that the provers see few false ones.
 */
import type { Comparison } from "../../../algebra/condition";
import type { Deadline } from "../../../core/deadline";
import type { Pool } from "../sample-pool";
import { lowestExamples, withDemandsByRoom, type Examples, type Required } from "./examples";
import { pointsOf, type FeatureSpace } from "./feature-space";
import { sparsestFit, widestFit } from "./fits";
import { roundings, type Rounded } from "./rounding";
import { inequality } from "./template";

/** Margins within this of 0 cannot be told from it. */
export const NOISE = 2e-6;
/** Templates with more functions than these are wide, and too wide for linear programs to be quick. */
export const WIDE = 12;
export const WIDEST = 150;

/** Proposes inequalities. Counterexamples that are added to the pool in between are taken into account. */
export function* learn(space: FeatureSpace, pool: Pool, deadline: Deadline): Generator<Comparison> {
  const lesson: Lesson = { space, pool, deadline, meanDifference: space.meanDifference(pointsOf(pool)) };

  // In many dimensions a linear program needs many examples, and the direction between the means often does.
  for (let attempt = 0; space.template.length > WIDE && attempt < 3; attempt++) {
    const [rounded] = roundings(space, examplesOf(lesson, false), lesson.meanDifference, { base: 0 }, 3);
    if (rounded && space.challenge(pool, rounded.coefficients, 0) >= 0) yield inequality(rounded.h, ">");
  }
  if (space.template.length > WIDEST) return;

  let guess = lesson.meanDifference;
  for (let round = 0, stalls = 0; round < MOST_ROUNDS && stalls < MOST_STALLS; round++) {
    const fit = fitPool(lesson, guess);
    if (!fit) return;
    guess = fit.coefficients;
    const lowest = space.challenge(pool, guess, Math.max(fit.margin, 0));
    const hasSettled = lowest >= (fit.margin > NOISE ? fit.met.base / 2 : -NOISE);
    if (fit.margin > NOISE && hasSettled) {
      const rounded = simplified(lesson, fit);
      if (rounded) yield inequality(rounded.h, ">");
      else stalls++;
    } else if (fit.margin < ALMOST_TOUCHING) {
      if (fit.margin <= NOISE) stalls += hasSettled ? 1 : space.template.length / 40;
      for (const h of touchingRoundings(lesson, fit, hasSettled))
        yield* [inequality(h, ">"), inequality(h, ">=")];
    }
  }
}

const MOST_ROUNDS = 40;
const MOST_STALLS = 5;
const MOST_SPARSE_FITS = 8;
const THIN = 1e-2;
const ALMOST_TOUCHING = 1e-4;

interface Lesson {
  readonly space: FeatureSpace;
  readonly pool: Pool;
  readonly meanDifference: Float64Array;
  readonly deadline: Deadline;
}

interface PoolFit {
  readonly coefficients: Float64Array;
  /** The highest margin that any fit gives all examples. */
  readonly margin: number;
  /** What this fit gives them. It has a slope where the margin is thin. */
  readonly met: Required;
}

function examplesOf({ space, pool }: Lesson, byRoom: boolean): Examples {
  const examples = space.examplesOf(pointsOf(pool));
  return byRoom ? withDemandsByRoom(examples) : examples;
}

/** Where the margin is thin, part of it is traded for a wider one at the examples that have room. */
function fitPool(lesson: Lesson, guess: Float64Array): PoolFit | undefined {
  const { meanDifference, deadline } = lesson;
  const examples = examplesOf(lesson, false);
  const widest = widestFit(examples, { meanDifference, guess, least: -NOISE }, deadline);
  if (!widest) return undefined;
  const { coefficients, slope: margin } = widest;
  const base = margin > NOISE ? 0.7 * margin : Math.min(margin, 0);
  const roomy =
    margin < THIN
      ? widestFit(
          withDemandsByRoom(examples),
          { meanDifference, guess: coefficients, base, least: NOISE },
          deadline,
        )
      : undefined;
  if (!roomy) return { coefficients, margin, met: { base: margin } };
  return { coefficients: roomy.coefficients, margin, met: { base, slope: roomy.slope } };
}

/** Gives up part of the margin for fewer terms and smaller numbers. */
function simplified(lesson: Lesson, { coefficients, met }: PoolFit): Rounded | undefined {
  const { space, pool } = lesson;
  const { base, slope = 0 } = met;
  let guess = coefficients;
  for (let attempt = 0; attempt <= MOST_SPARSE_FITS; attempt++) {
    const examples = examplesOf(lesson, slope > 0);
    const sparse = attempt < MOST_SPARSE_FITS ? sparseFit(lesson, examples, met, guess) : undefined;
    guess = sparse ?? coefficients;
    const [rounded] = roundings(space, examples, guess, { base: base / 3, slope: slope / 6 });
    if (rounded && space.challenge(pool, rounded.coefficients, base) >= base / 6) return rounded;
    if (!sparse) break;
  }
  return undefined;
}

/** The sets may touch. Then only the exact coefficients will do, and those are mostly simple. */
function* touchingRoundings(
  lesson: Lesson,
  { coefficients, met: { slope = 0 } }: PoolFit,
  hasSettled: boolean,
): Generator<Rounded["h"]> {
  const { space, pool } = lesson;
  const examples = examplesOf(lesson, slope > 0);
  const sparse = slope > 0 ? sparseFit(lesson, examples, { base: -1e-9, slope }, coefficients) : undefined;
  for (const fit of sparse ? [sparse, coefficients] : [coefficients]) {
    for (const base of hasSettled ? [-1e-11, -NOISE] : [-1e-11]) {
      const [rounded] = roundings(
        space,
        examplesOf(lesson, false),
        fit,
        { base },
        hasSettled ? Infinity : 100,
      );
      if (rounded && space.challenge(pool, rounded.coefficients, 0) >= base) yield rounded.h;
    }
  }
}

/** The requirement is scaled up for the solve, so that it is well above the solver's tolerance. */
function sparseFit(
  { deadline }: Lesson,
  examples: Examples,
  { base, slope = 0 }: Required,
  guess: Float64Array,
): Float64Array | undefined {
  const scale = Math.abs(base) + slope;
  const start = lowestExamples(examples, guess, 3 * examples.width + 10);
  const sparse = sparsestFit(
    examples,
    { base: base / scale, slope: slope / scale },
    { largest: Infinity, start },
    deadline,
  );
  return sparse?.map((value) => value * scale);
}
