/** Exact runs of a program, which follow only branches and draws that can happen. */
import { entryOf } from "../../../algebra/collections";
import { compare, type Condition } from "../../../algebra/condition";
import { holds, rationalValue, type Valuation } from "../../../algebra/evaluate";
import { add, multiply, number, ONE, subtract, ZERO, type Expression } from "../../../algebra/expression";
import * as Q from "../../../algebra/rational";
import type { Deadline } from "../../../core/deadline";
import type { Distribution, Statement } from "../../../core/program";
import type { Random } from "../../../core/random";
import type { DensityLaw } from "../../../program/distributions/family";
import { lawOf, outcomesOf } from "../../../program/distributions/table";
import { stateKey } from "../../../program/states";

/** Hears each state in which a statement runs, or with no statement in which the program ends. */
export type Visitor = (
  statement: Statement | undefined,
  state: Valuation,
  start: Valuation,
) => "go on" | "stop";

/** Explores the runs from all the starts at once, shortest first, up to a fixed amount of work. */
export function followRuns(
  program: Statement,
  starts: readonly Valuation[],
  hints: readonly Q.Rational[],
  visit: Visitor,
  deadline: Deadline,
): void {
  const queue = starts.map((start) => ({ place: placeAt(program, undefined), state: start, start }));
  const seen = new Map<Place | undefined, Set<string>>();
  for (let index = 0; index < queue.length && index < MOST_STEPS; index++) {
    if (index % 1024 === 0) deadline.check();
    const { place, state, start } = queue[index]!;
    const states = entryOf(seen, place, () => new Set());
    const key = stateKey(state);
    if (states.has(key) || key.length > LONGEST_STATE) continue;
    states.add(key);
    if (visit(place?.statement, state, start) === "stop" || !place) continue;
    for (const [next, reached] of stepsFrom(place, state, hints))
      queue.push({ place: next, state: reached, start });
  }
}

/** The last state of one short run that can happen, though not with its true probability. */
export function someOutcome(statement: Statement, start: Valuation, random: Random): Valuation | undefined {
  let [place, state] = [placeAt(statement, undefined), start];
  for (let length = 0; place; length++) {
    const steps = stepsFrom(place, state, []);
    if (steps.length === 0 || length > LONGEST_RUN) return undefined;
    [place, state] = random.pick(steps);
    if (stateKey(state).length > LONGEST_STATE) return undefined;
  }
  return state;
}

const LONGEST_RUN = 2_000;
const MOST_STEPS = 60_000;
const LONGEST_STATE = 2_000;

/** A place in the program: the statement that runs next, and the places that may follow it. */
interface Place {
  readonly statement: Exclude<Statement, { kind: "sequence" }>;
  readonly next: (Place | undefined)[];
}

function placeAt(statement: Statement, after: Place | undefined): Place | undefined {
  switch (statement.kind) {
    case "sequence":
      return statement.statements.reduceRight((next, part) => placeAt(part, next), after);
    case "choice":
      return { statement, next: [placeAt(statement.left, after), placeAt(statement.right, after)] };
    case "if":
      return {
        statement,
        next: [placeAt(statement.consequent, after), placeAt(statement.alternative, after)],
      };
    case "while": {
      const head: Place = { statement, next: [] };
      head.next.push(placeAt(statement.body, head), after);
      return head;
    }
    default:
      return { statement, next: [after] };
  }
}

function stepsFrom(
  { statement, next }: Place,
  state: Valuation,
  hints: readonly Q.Rational[],
): [Place | undefined, Valuation][] {
  const fork = (...outcomes: (boolean | undefined)[]): [Place | undefined, Valuation][] =>
    outcomes.flatMap((isTaken, index) => (isTaken ? [[next[index], state]] : []));
  const test = (condition: Condition): [Place | undefined, Valuation][] => {
    const outcome = holds(condition, state);
    return fork(outcome, outcome === false);
  };
  switch (statement.kind) {
    case "tick":
      return fork(true);
    case "choice":
      return fork(
        isPositive(statement.probability, state),
        isPositive(subtract(ONE, statement.probability), state),
      );
    case "if":
      return test(statement.condition);
    case "while":
      return test(statement.guard);
    default: {
      const values =
        statement.kind === "assign" ? [statement.value] : someDraws(statement.distribution, state, hints);
      return values
        .flatMap((value) => rationalValue(value, state) ?? [])
        .map((value) => [next[0], new Map(state).set(statement.target, value)]);
    }
  }
}

function isPositive(value: Expression, state: Valuation): boolean {
  return holds(compare(value, ">", ZERO), state) === true;
}

/** Continuous draws get values that are not round, since a fault at one exact value has probability 0. */
function someDraws(distribution: Distribution, state: Valuation, hints: readonly Q.Rational[]): Expression[] {
  const outcomes = outcomesOf(distribution);
  if (outcomes)
    return outcomes.filter(({ probability }) => isPositive(probability, state)).map(({ value }) => value);
  const spread = (origin: Expression, unit: Expression, thousandths: number[]): Expression[] =>
    thousandths.map((step) => add(origin, multiply(number(Q.of(step, 1009)), unit)));
  const { kind, low, high, noise, canBe } = lawOf(distribution) as DensityLaw;
  const ends = [low, high].flatMap((end) => (end ? [end, add(end, ONE), subtract(end, ONE)] : []));
  const values =
    kind === "integer"
      ? [...ends, ...hints.filter(Q.isInteger).map(number), ...[10, 1000].map(number)]
      : noise
        ? spread(noise.centre, noise.scale, [-100_003, -997, 1, 997, 100_003])
        : spread(low, subtract(high, low), [1, 503, 1008]);
  return values.filter((value) => holds(canBe(value), state));
}
