/** Solves the equations of a complete chain exactly. */
import * as Q from "../../../algebra/rational";
import { OutOfWork } from "../../../core/budget";
import type { Deadline } from "../../../core/deadline";
import type { Chain } from "../../../program/chain";
import { Elimination, RATIONALS, RIGHT_SIDE } from "../../../provers/linear-systems/elimination";

/** The value of each state, if runs are sure to leave the rewarded ones; nothing where it takes too long. */
export function valuesOf(
  chain: Chain,
  isRewarded: Uint8Array,
  mostWork: number,
  deadline: Deadline,
): Q.Rational[] | undefined {
  const elimination = new Elimination(RATIONALS, mostWork);
  try {
    for (const index of successorsFirst(chain).filter((own) => isRewarded[own])) {
      deadline.check();
      const equation = new Map([
        [index, Q.ONE],
        [RIGHT_SIDE, chain.rewards[index]!],
      ]);
      for (let edge = chain.firstEdges[index]!; edge < chain.lastEdges[index]!; edge++) {
        const next = chain.targets[edge]!;
        if (isRewarded[next])
          equation.set(next, Q.subtract(equation.get(next) ?? Q.ZERO, chain.probabilities[edge]!));
      }
      elimination.add(equation, index);
    }
    const solution = elimination.solution();
    return Array.from(isRewarded, (_, index) => solution.get(index) ?? Q.ZERO);
  } catch (error) {
    if (error instanceof OutOfWork) return undefined;
    throw error;
  }
}

/** Depth-first post-order, in which a chain without cycles needs no elimination at all. */
function successorsFirst(chain: Chain): number[] {
  const order: number[] = [];
  const seen = new Set<number>();
  const path = [{ index: -1, pending: chain.rewards.keys() as Iterator<number> }];
  while (path.length > 0) {
    const { done, value: next } = path.at(-1)!.pending.next();
    if (done) order.push(path.pop()!.index);
    else if (seen.size < seen.add(next).size)
      path.push({ index: next, pending: chain.successorsOf(next).values() });
  }
  return order.slice(0, -1);
}
