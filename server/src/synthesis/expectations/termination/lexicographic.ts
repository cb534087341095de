/** Builds a lexicographic ranking supermartingale greedily, from the distances to the loop's boundaries. */
import { all, FALSE, not, or } from "../../../algebra/condition";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { simplify } from "../../../algebra/guarded-sum";
import { comparisonsIn, distinct, mentionsAny, mentionsOnly } from "../../../algebra/queries";
import type { Context } from "../../../core/context";
import { allOperandsOf } from "../../../core/program";
import type { LoopView } from "../../../kernel/loop-view";
import { holdsIn } from "../../../kernel/magnitudes";
import { movesOf, orderOf, phaseOf } from "../../../kernel/termination/lexicographic";
import type { Termination } from "../../../kernel/termination/termination";
import { noiseOf } from "../../../program/updates";
import { updatesOf } from "../../../program/form/changes";
import { isNonNegative } from "../../../program/form/evident";
import { distanceOf, exitDistancesOf, isInequality } from "../distances";
import { establishes } from "../rules/establish";
import { decidingVariables } from "../slice";
import { findTermination } from "./termination";

export async function* lexicographicRanks(view: LoopView, context: Context): AsyncGenerator<Termination> {
  // Cutting a draw without limits off at 0 gives means that the provers are slow on.
  if (updatesOf(view.loop).some(noiseOf)) return;
  const moves = movesOf(view);
  const holdsOf = async (
    ranks: readonly Expression[],
    part: "isKept" | "falls",
    otherwise = FALSE,
  ): Promise<boolean> => {
    const orders = moves.map((move) => orderOf(ranks, move));
    const goal =
      orders.every((order) => order !== undefined) && all(orders.map((order) => or(order[part], otherwise)));
    return goal && establishes([holdsIn(view.running, goal, "it holds")], view, context, "quick");
  };
  const ranks: Expression[] = [];
  for (
    let waiting = candidatesOf(view), count = -1;
    count < ranks.length;
    waiting = waiting.filter((rank) => !ranks.includes(rank))
  ) {
    count = ranks.length;
    for (const rank of waiting) {
      if (!(await holdsOf([...ranks, rank], "isKept"))) continue;
      ranks.push(rank);
      if (await holdsOf(ranks, "falls")) return yield { kind: "lexicographic", ranks };
    }
  }
  const tests = ranks.length > 0 && !phases.has(view) ? comparisonsIn(...allOperandsOf(view.loop.body)) : [];
  for (const where of tests.flatMap((test) => [test, not(test)]).slice(0, MOST_CANDIDATES)) {
    if (!mentionsOnly(where, decidingVariables(view.loop)) || !(await holdsOf(ranks, "falls", where)))
      continue;
    const phase = phaseOf(where, view);
    phases.add(phase);
    const termination = await findTermination(phase, "almost-sure", context);
    if (termination) return yield { kind: "lexicographic", ranks, last: { where, termination } };
  }
}

const MOST_CANDIDATES = 16;
/** A last phase is not split again. */
const phases = new WeakSet<LoopView>();

function candidatesOf({ loop, running: { variables, bounds } }: LoopView): Expression[] {
  const tests = comparisonsIn(...allOperandsOf(loop.body)).filter(isInequality);
  const distances = [
    ...exitDistancesOf(loop, variables),
    ...[...decidingVariables(loop)].map(E.variable),
    ...comparisonsIn(...tests, ...tests.map(not)).map((test) => distanceOf(test, variables)),
    ...[...bounds.changed]
      .filter((name) => variables.get(name) === "bool")
      .map((flag) => E.subtract(E.ONE, E.variable(flag))),
  ];
  return distinct(distances.map(simplify))
    .filter((distance) => mentionsAny(distance, bounds.changed))
    .flatMap((distance) =>
      // Cutting a distance off at 0 spoils its drift there, unless no step overshoots the cut.
      isNonNegative(distance, variables)
        ? [distance]
        : [0, OVERSHOOT].map((room) => E.call("max", [E.add(distance, E.number(room)), E.ZERO])),
    )
    .slice(0, MOST_CANDIDATES);
}

const OVERSHOOT = 100;
