/** What trials say about the chance of an event. */
import type { Deadline } from "../../core/deadline";
import { LIMITS } from "../../core/limits";

/**
 * Wald's sequential test: the number of trials after which it accepts that they fail with chance at most epsilon.
 * If that is false, the mean likelihood ratio of some lower rates against epsilon is a non-negative supermartingale,
 * and by Ville's inequality it ever reaches 1 / beta with chance at most beta.
 */
export function sequentialTest(
  succeeds: () => boolean,
  epsilon: number,
  beta: number,
  deadline: Deadline,
): number | undefined {
  const ratios = LOWER_RATES.map(() => 1 / LOWER_RATES.length);
  const gains = LOWER_RATES.map((share) => (1 - share * epsilon) / (1 - epsilon));
  const most = Math.min(LIMITS.samples.most, (PATIENCE * Math.log(LOWER_RATES.length / beta)) / epsilon);
  for (let trials = 1; trials <= most; trials++) {
    if (trials % 256 === 0) deadline.check();
    const factors = succeeds() ? gains : LOWER_RATES;
    let mean = 0;
    for (let index = 0; index < ratios.length; index++) mean += ratios[index]! *= factors[index]!;
    if (mean >= 1 / beta) return trials;
    if (mean < HOPELESS) break;
  }
  return undefined;
}

/** As shares of epsilon. */
const LOWER_RATES = Float64Array.of(0, 0.25, 0.5, 0.75);
/** The test gives up at this ratio, or after this many times the trials that a faultless run needs. */
const HOPELESS = 1e-3;
const PATIENCE = 30;

/** Chernoff's bounds on the chance of a hit. Each of the two fails with chance at most beta. */
export function chanceBounds(hits: number, trials: number, beta: number): { low: number; high: number } {
  const seen = hits / trials;
  const part = (a: number, b: number): number => (a === 0 ? 0 : a * Math.log(a / b));
  const boundTowards = (end: number): number => {
    let [plausible, excluded] = [seen, end];
    for (let step = 0; step < 50; step++) {
      const middle = (plausible + excluded) / 2;
      const divergence = part(seen, middle) + part(1 - seen, 1 - middle);
      if (trials * divergence > -Math.log(beta)) excluded = middle;
      else plausible = middle;
    }
    return excluded;
  };
  return { low: boundTowards(0), high: boundTowards(1) };
}
