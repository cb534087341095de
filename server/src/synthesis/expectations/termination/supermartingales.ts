/** Guesses of supermartingales, by default among the distances from failing the guard. */
import type { Expression } from "../../../algebra/expression";
import { loopsOf } from "../../../core/program";
import { hasBoundedSteps } from "../../../program/form/ranges";
import type { LoopView } from "../../../kernel/loop-view";
import type { Limit } from "../../../kernel/magnitudes";
import { meanChange, meanFall } from "../../../kernel/steps";
import type { Termination } from "../../../kernel/termination/termination";
import { exitDistancesOf } from "../distances";
import { leastOf, limitOf } from "../rules/constants";
import { floorsOf, progressesOf, withStride } from "./variants";

export function* rankingSupermartingales(
  view: LoopView,
  ranks?: readonly Expression[],
): Generator<Termination> {
  for (const guess of ranksOf(view, true, ranks)) {
    const drift = driftOf(guess.rank, view);
    if (drift) yield { kind: "ranking-supermartingale", ...guess, drift, steps: "by form" };
  }
}

export function* boundedVariances(view: LoopView, ranks?: readonly Expression[]): Generator<Termination> {
  for (const guess of loopsOf(view.loop.body).length > 0 ? [] : ranksOf(view, false, ranks)) {
    const drift = driftOf(guess.rank, view);
    const square = drift && meanChange(view, guess.rank, "squared");
    if (square) yield { kind: "bounded-variance", ...guess, drift, variance: limitOf(square, view.running) };
  }
}

export function* recurrences(view: LoopView): Generator<Termination> {
  for (const guess of ranksOf(view, true)) {
    const variant = withStride(guess.rank, view);
    for (const progress of progressesOf(view, variant, [1]))
      yield { kind: "recurrence", ...guess, ...progress, stride: variant.stride, steps: "by form" };
  }
}

function ranksOf(
  view: LoopView,
  isSteady: boolean,
  ranks: readonly Expression[] = exitDistancesOf(view.loop, view.setting.variables),
): { rank: Expression; floor: Limit }[] {
  return ranks
    .filter((rank) => hasBoundedSteps(rank, view.ranges) === isSteady)
    .flatMap((rank) => floorsOf(rank, view).map((floor) => ({ rank, floor })));
}

function driftOf(rank: Expression, view: LoopView): Limit | undefined {
  const fall = meanFall(view, rank);
  return fall && leastOf(fall, view.running);
}
