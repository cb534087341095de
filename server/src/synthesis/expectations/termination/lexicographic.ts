/** Builds a lexicographic ranking supermartingale greedily, from the distances to the loop's boundaries. */
import { all, FALSE, not, or } from "../../../algebra/condition";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { simplify } from "../../../algebra/guarded-sum";
import { comparisonsIn, distinct, mentionsAny, mentionsOnly } from "../../../algebra/queries";
import { nodesOf, type Node } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import { allOperandsOf, contains } from "../../../core/program";
import type { LoopView } from "../../../kernel/loop-view";
import { holdsIn } from "../../../kernel/magnitudes";
import { meanAfter } from "../../../kernel/steps";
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
  if (updatesOf(view.loop).some(noiseOf) || !contains(view.loop.body, "if", "adversary", "choice")) return;
  const moves = movesOf(view);
  const isPlain = (rank: Expression): boolean =>
    moves.every((move) => {
      const mean = meanAfter(move, rank, E.ZERO);
      const nodes = mean ? nodesOf(mean) : [];
      return mean !== undefined && nodes.length <= LARGEST_MEAN && nodes.every(isPiecewiseLinear);
    });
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
    let waiting = candidatesOf(view).filter(isPlain), count = -1;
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
    if (termination) yield { kind: "lexicographic", ranks, last: { where, termination } };
    return;
  }
}

/** The provers split on every piece of every rank at once, so each must be small and cheap. */
function isPiecewiseLinear(node: Node): boolean {
  if (node.kind === "product")
    return node.factors.filter(({ kind }) => kind !== "number" && kind !== "bracket").length <= 1;
  return !["power", "quotient", "remainder"].includes(node.kind);
}

/** In nodes. */
const LARGEST_MEAN = 120;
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
