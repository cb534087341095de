/** A program as a Markov chain over the states that its runs reach. */
import { compare, type Condition } from "../../../algebra/condition";
import { holds, rationalValue, type Valuation } from "../../../algebra/evaluate";
import { ONE, variable, type Expression } from "../../../algebra/expression";
import * as Q from "../../../algebra/rational";
import { variablesOf } from "../../../algebra/traverse";
import type { Deadline } from "../../../core/deadline";
import { loopsOf, partsOf, SKIP, type Statement } from "../../../core/program";
import { stepFrom, type Successor } from "../../../program/successors";
import { sliceOf } from "../../../program/slice";
import type { Cost } from "../task";

export interface Chain {
  readonly states: readonly ChainState[];
  /** For each distribution that the exploration began with, the same over the numbers of states. */
  readonly starts: readonly Transitions[];
}

export type Transitions = ReadonlyMap<number, Q.Rational>;

/** Its value is the reward plus the mean value of the next state. A run ends in a state with no transitions. */
export interface ChainState {
  readonly reward: Q.Rational;
  readonly transitions: Transitions;
}

export interface Walked {
  readonly program: Statement;
  readonly post: Expression;
  readonly cost: Cost;
  /** Variables that are only ever added to, with their weights in the post. What they gain is a reward. */
  readonly accumulators: ReadonlyMap<string, Q.Rational>;
}

/**
 * Nothing where more than `most` states are reachable, or a step cannot be listed exactly. Every state of
 * `starts` must list all the program's variables, in one order.
 */
export function chainOf(
  walked: Walked,
  starts: readonly (readonly Successor[])[],
  most: number,
  deadline: Deadline,
): Chain | undefined {
  const { post, cost, accumulators } = walked;
  const entry = placeOf(walked.program, { kind: "end", needed: variablesOf(post), numbers: new Map() }, cost);
  const reached: { place: Stop; state: Valuation }[] = [];
  const transitionsTo = (target: Place, successors: readonly Successor[]): Transitions | undefined => {
    const transitions = new Map<number, Q.Rational>();
    for (const successor of successors) {
      const state = new Map(successor.state);
      for (const name of accumulators.keys()) state.set(name, Q.ZERO);
      const place = nextStop(target, state);
      const values = place && [...place.needed].map((name) => state.get(name)!);
      if (!values || values.some((value) => Q.size(value) > MOST_BITS)) return undefined;
      const key = values.map(Q.toString).join();
      if (!place.numbers.has(key)) place.numbers.set(key, reached.push({ place, state }) - 1);
      const index = place.numbers.get(key)!;
      transitions.set(index, Q.add(transitions.get(index) ?? Q.ZERO, successor.probability));
    }
    return transitions;
  };
  const first = starts.map((start) => transitionsTo(entry, start));
  const states: ChainState[] = [];
  let edges = 0;
  for (const { place, state } of reached) {
    if (reached.length > most || edges > EDGES_PER_STATE * most) return undefined;
    deadline.check();
    if (place.kind === "end") {
      const reward = rationalValue(post, state);
      if (!reward) return undefined;
      states.push({ reward, transitions: new Map() });
      continue;
    }
    const step = stepFrom(place.statement, state);
    const transitions = step && transitionsTo(place.next, step.successors);
    if (!transitions) return undefined;
    let reward = cost === "ticks" ? step.cost : Q.of(cost === "iterations" && place.isIteration ? 1 : 0);
    for (const [name, weight] of accumulators) {
      for (const { state: after, probability } of step.successors) {
        reward = Q.add(reward, Q.multiply(Q.multiply(weight, probability), after.get(name)!));
      }
    }
    edges += step.successors.length;
    states.push({ reward, transitions });
  }
  return first.includes(undefined) ? undefined : { states, starts: first as Transitions[] };
}

/** Longer values come from a variable that grows without end. */
const MOST_BITS = 256;
const EDGES_PER_STATE = 10;
/** No user's variable can have this name. */
const COIN = "#coin";

/** A place in the program, with the variables whose values matter from there on. */
type Place = Stop | { kind: "test"; needed: Set<string>; condition: Condition; yes: Place; no: Place };

/** A place at which the chain has states. `numbers` finds them by the values that matter. */
type Stop = { needed: Set<string>; numbers: Map<string, number> } & (
  { kind: "end" } | { kind: "step"; statement: Statement; isIteration: boolean; next: Place }
);

function nextStop(start: Place, state: Valuation): Stop | undefined {
  let place = start;
  while (place.kind === "test") {
    const outcome = holds(place.condition, state);
    if (outcome === undefined) return undefined;
    place = outcome ? place.yes : place.no;
  }
  return place;
}

function placeOf(whole: Statement, next: Place, cost: Cost): Place {
  const { statement, needed } = sliceOf(whole, next.needed, cost);
  if (loopsOf(statement).length === 0) return stepOf(statement, next, needed, false);
  const branches = (): Place[] => partsOf(statement).map((part) => placeOf(part, next, cost));
  switch (statement.kind) {
    case "if": {
      const [yes, no] = branches() as [Place, Place];
      return { kind: "test", needed, condition: statement.condition, yes, no };
    }
    case "choice": {
      const [yes, no] = branches() as [Place, Place];
      const { site, probability } = statement;
      const toss = {
        kind: "draw",
        site,
        target: COIN,
        distribution: { family: "bernoulli", parameters: [probability] },
      } as const;
      return stepOf(
        toss,
        { kind: "test", needed, condition: compare(variable(COIN), "==", ONE), yes, no },
        needed,
        false,
      );
    }
    case "while": {
      const head: Place = { kind: "test", needed, condition: statement.guard, yes: next, no: next };
      const isFlat = loopsOf(statement.body).length === 0;
      head.yes = isFlat
        ? stepOf(statement.body, head, needed, true)
        : stepOf(SKIP, placeOf(statement.body, head, cost), needed, true);
      return head;
    }
    default:
      return partsOf(statement).reduceRight((later, part) => placeOf(part, later, cost), next);
  }
}

function stepOf(statement: Statement, next: Place, needed: Set<string>, isIteration: boolean): Stop {
  return { kind: "step", statement, isIteration, next, needed, numbers: new Map() };
}
