/** Guesses for the arguments that read the moments of a step. */
import { and, compare } from "../../../algebra/condition";
import { holds, type Valuation } from "../../../algebra/evaluate";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { mentionsAny } from "../../../algebra/queries";
import { nodesOf } from "../../../algebra/traverse";
import { meanOfStep } from "../../../kernel/steps";
import type { LoopView } from "../../../kernel/loop-view";
import { logarithmOf, stepMoments } from "../../../kernel/termination/lamperti";
import type { Termination } from "../../../kernel/termination/termination";
import { exitDistancesOf, normsOf } from "../distances";
import { leastOf, sampledLimit } from "../rules/constants";
import { farSamplesOf, samplesOf } from "../rules/establish";
import { floorsOf, progressesOf, withStride } from "./variants";

/** In nodes. The fourth power of a longer rank has too many terms. */
const LARGEST_RANK = 14;
/** No walk in more dimensions is sure to come back. */
const MOST_DIMENSIONS = 2;

export function* oscillations(view: LoopView): Generator<Termination> {
  const { running, loop } = view;
  for (const rank of exitDistancesOf(loop, running.variables)) {
    const mean =
      nodesOf(rank).length <= LARGEST_RANK ? meanOfStep(view, rank, (step) => step, "max") : undefined;
    if (!mean || samplesOf(running).some((state) => holds(compare(mean, ">", E.ZERO), state))) continue;
    const [, square, fourth] = stepMoments(view, rank);
    const least = square && leastOf(square, running);
    if (!least || !fourth) continue;
    const ratio = E.divide(fourth, E.power(square, 2));
    const kurtosis = mentionsAny(ratio, running.bounds.changed) ? sampledLimit(ratio, running) : ratio;
    for (const floor of floorsOf(rank, view)) yield { kind: "oscillation", rank, floor, least, kurtosis };
  }
}

/** A shift lets the second moment outweigh the higher ones where the first two balance. */
const SHIFTS = [0, 64];
const THRESHOLD = E.number(4096);

export function* logarithmicDrifts(view: LoopView): Generator<Termination> {
  const norms = normsOf(view.loop, view.setting.variables);
  if (!norms || norms.count > MOST_DIMENSIONS) return;
  const far = farSamplesOf(view.running);
  const variant = withStride(norms.sum, view);
  const [progress] = progressesOf(view, variant, [1]);
  const ranks: Expression[] = norms.count > 1 ? [norms.squares] : [norms.sum, norms.squares];
  for (const norm of progress ? ranks : []) {
    for (const shift of SHIFTS) {
      const [rank, margin] = [E.subtract(norm, E.number(shift)), E.number(shift + norms.count)];
      const drift = meanOfStep(view, rank, logarithmOf, "max");
      const rises = (state: Valuation): boolean =>
        holds(and(compare(rank, ">=", THRESHOLD), compare(drift!, ">", E.ZERO)), state) === true;
      if (!drift || far.some(rises)) continue;
      yield { kind: "logarithmic-drift", ...progress!, rank, threshold: THRESHOLD, variant, margin };
    }
  }
}
