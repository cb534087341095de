/**
 * A lexicographic ranking supermartingale. No rank is negative, and in each iteration one falls by ε in the mean while
 * none before it rises. On a run that never ends, take the first rank that falls infinitely often: from some time
 * on it is a supermartingale that is not negative, and so it can fall only finitely often.
 */
import { all, and, any, compare, FALSE, or, type Condition } from "../../algebra/condition";
import { number, subtract, ZERO, type Expression } from "../../algebra/expression";
import { simplify } from "../../algebra/guarded-sum";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { contains, partsOf, withParts, type Statement } from "../../core/program";
import { viewOf, type LoopView } from "../loop-view";
import { hasSign, holdsIn } from "../magnitudes";
import { meanAfter } from "../steps";
import { refusal } from "../verification-condition";
import { terminationConditions, type Termination, type TerminationArgument } from "./termination";

/** No rank need fall in a last phase, if the loop that stops outside that phase ends. */
export interface Lexicographic {
  readonly ranks: readonly Expression[];
  readonly last?: { readonly where: Condition; readonly termination: Termination };
}

export const lexicographic: TerminationArgument<Lexicographic> = {
  strength: "almost-sure",
  conditions: ({ ranks, last }, view) => [
    ...ranks.map((rank) => hasSign(`the rank ${print(rank)}`, rank, ">=", view.atHead)),
    ...movesOf(view).map((move) => {
      const order = orderOf(ranks, move);
      const goal = order && and(order.isKept, or(order.falls, last?.where ?? FALSE));
      return goal
        ? holdsIn(view.running, goal, "one rank falls in the mean, and none before it rises,")
        : refusal("The mean of a rank has no closed form.");
    }),
    ...(last ? terminationConditions(last.termination, "almost-sure", phaseOf(last.where, view)) : []),
  ],
  summary: ({ ranks, last }) => ({
    description: `The ranks ${ranks.map(print).join(", ")} are a lexicographic ranking supermartingale${last ? `, but for a last phase where ${print(last.where)}` : ""}`,
  }),
};

export function phaseOf(where: Condition, view: LoopView): LoopView {
  return viewOf({ ...view, loop: { ...view.loop, guard: and(view.loop.guard, where) } });
}

/** Any positive number would do. */
const LEAST_FALL = number(Q.of(1, 1_000_000));

/** Where no rank rises before the first that falls, and where one falls. */
export function orderOf(
  ranks: readonly Expression[],
  move: LoopView,
): { isKept: Condition; falls: Condition } | undefined {
  const kept: Condition[] = [];
  const falls: Condition[] = [];
  for (const rank of ranks) {
    const mean = meanAfter(move, rank, ZERO);
    if (!mean) return undefined;
    const fall = simplify(subtract(rank, mean));
    kept.push(or(...falls, compare(fall, ">=", ZERO)));
    falls.push(compare(fall, ">=", LEAST_FALL));
  }
  return { isKept: all(kept), falls: any(falls) };
}

/** The loop with each way in which an adversary can choose before the body's first chance. Each may lower another rank. */
export function movesOf(view: LoopView): LoopView[] {
  const bodies = openingsOf(view.loop.body);
  return bodies.length === 1
    ? [view]
    : bodies.map((body) => viewOf({ ...view, loop: { ...view.loop, body } }));
}

const MOST_MOVES = 32;

function openingsOf(statement: Statement): Statement[] {
  if (statement.kind === "adversary") return [...openingsOf(statement.left), ...openingsOf(statement.right)];
  if (statement.kind !== "sequence" && statement.kind !== "if") return [statement];
  const parts = partsOf(statement);
  const isRandom = (part: Statement): boolean => contains(part, "choice", "draw", "while");
  const lists = parts.map((part, place) =>
    statement.kind === "sequence" && parts.slice(0, place).some(isRandom) ? [part] : openingsOf(part),
  );
  if (lists.reduce((count, { length }) => count * length, 1) > MOST_MOVES) return [statement];
  const tuples = lists.reduce<Statement[][]>(
    (heads, list) => heads.flatMap((head) => list.map((part) => [...head, part])),
    [[]],
  );
  return tuples.map((tuple) => withParts(statement, () => tuple.shift()!));
}
