/** Guesses of supermartingales, by default among the distances from failing the guard. */
import { number, variable, type Expression } from "../../../algebra/expression";
import { distinct } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { variablesOf } from "../../../algebra/traverse";
import { loopsOf, statementsOf } from "../../../core/program";
import { hasBoundedSteps } from "../../../program/form/ranges";
import { chancesOf } from "../../../program/updates";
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

/** Among the distances, and the counters on which a chance depends. */
export function* fadingProgresses(view: LoopView): Generator<Termination> {
  const { loop, running } = view;
  const chances = statementsOf(loop.body).flatMap(chancesOf);
  const counters = [...variablesOf(...chances)].filter((name) => running.bounds.changed.has(name));
  if (counters.length === 0) return;
  const ranks = distinct([...exitDistancesOf(loop, running.variables), ...counters.map(variable)]);
  for (const rank of ranks)
    yield { kind: "fading-progress", variant: withStride(rank, view), least: LEAST_PROGRESS };
}

const LEAST_PROGRESS = number(Q.of(1, 1_000_000));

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
