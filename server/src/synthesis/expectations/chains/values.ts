/**
 * The expected total reward of a finite Markov chain. States from which no reward can be reached have the
 * value 0. If a run is sure to leave the other states, their values are the one solution of a linear system.
 */
import { reachedFrom } from "../../../algebra/collections";
import * as Q from "../../../algebra/rational";
import { OutOfWork } from "../../../core/budget";
import type { Deadline } from "../../../core/deadline";
import { Elimination, RATIONALS, RIGHT_SIDE } from "../../../provers/linear-systems/elimination";
import type { Chain } from "./chain";

/** The value of each state; `endless` where some run collects rewards for ever; nothing where it takes too long. */
export function valuesOf(
  chain: Chain,
  mostWork: number,
  deadline: Deadline,
): Q.Rational[] | "endless" | undefined {
  const { states } = chain;
  const rewarded = reaching(chain, (index) => !Q.isZero(states[index]!.reward));
  const escaping = reaching(chain, (index) => !rewarded.has(index) || states[index]!.transitions.size === 0);
  if (escaping.size < states.length) return "endless";
  const elimination = new Elimination(RATIONALS, mostWork);
  try {
    for (const index of successorsFirst(chain).filter((own) => rewarded.has(own))) {
      deadline.check();
      const { reward, transitions } = states[index]!;
      const equation = new Map([
        [index, Q.ONE],
        [RIGHT_SIDE, reward],
      ]);
      for (const [next, probability] of transitions) {
        if (rewarded.has(next)) equation.set(next, Q.subtract(equation.get(next) ?? Q.ZERO, probability));
      }
      elimination.add(equation, index);
    }
    const solution = elimination.solution();
    return states.map((_, index) => solution.get(index) ?? Q.ZERO);
  } catch (error) {
    if (error instanceof OutOfWork) return undefined;
    throw error;
  }
}

export function endsAlmostSurely(chain: Chain): boolean {
  return reaching(chain, (index) => chain.states[index]!.transitions.size === 0).size === chain.states.length;
}

/** The states from which a target can be reached. */
function reaching({ states }: Chain, isTarget: (index: number) => boolean): Set<number> {
  const predecessors = states.map((): number[] => []);
  for (const [index, { transitions }] of states.entries()) {
    for (const next of transitions.keys()) predecessors[next]!.push(index);
  }
  return reachedFrom([...states.keys()].filter(isTarget), (index) => predecessors[index]!);
}

/** Depth-first post-order, in which a chain without cycles needs no elimination at all. */
function successorsFirst({ states }: Chain): number[] {
  const order: number[] = [];
  const seen = new Set<number>();
  const path = [{ index: -1, pending: states.keys() as Iterator<number> }];
  while (path.length > 0) {
    const { done, value: next } = path.at(-1)!.pending.next();
    if (done) order.push(path.pop()!.index);
    else if (seen.size < seen.add(next).size)
      path.push({ index: next, pending: states[next]!.transitions.keys() });
  }
  return order.slice(0, -1);
}
