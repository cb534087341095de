/** Every value that some variables can reach. The others are unknown, and a test that reads one goes both ways. */
import { groupedBy } from "../algebra/collections";
import { and, conjunctsOf, type Condition } from "../algebra/condition";
import { holds, type Valuation } from "../algebra/evaluate";
import { mentionsOnly } from "../algebra/queries";
import * as Q from "../algebra/rational";
import type { ExpectationProblem } from "../core/problem";
import type { Statement } from "../core/program";
import { boundsOfTypes, isIntegerType } from "../core/variables";
import { Graph, type Location } from "./graph";
import { shortKeyOf, sizeOf, type State } from "./layout";
import { boundsOn, integersBetween, linearConstraint } from "./linear-bounds";

type Started = Pick<ExpectationProblem, "variables" | "initial" | "program">;

/** What must hold before a statement, or with none at the program's end. */
export interface Goal {
  readonly statement?: Statement;
  readonly goal: Condition;
}

/** False where a goal may fail, or the states are too many. */
export function holdWhereReached(
  problem: Started,
  followed: readonly string[],
  goals: readonly Goal[],
  mostWork: number,
): boolean {
  const { layout, locations, entry, stopped } = new Graph(problem.program, followed, problem.variables);
  const slots = [...layout.slots.values()];
  const byStatement = groupedBy(goals, ({ statement }) => statement);
  const tests = locations.map(({ command }) =>
    (byStatement.get(command) ?? []).map(({ goal }) => layout.test(goal)),
  );
  const seen = locations.map(() => new Set<number | string>());
  const pending = firstStates(problem, layout.names).map((start): [Location, State] => [
    entry,
    layout.stateOf(start),
  ]);
  for (let work = 0; pending.length > 0;) {
    const [location, reached] = pending.pop()!;
    const state = reached.map((value) => (sizeOf([value]) > MOST_BITS ? undefined : value));
    const known = seen[location.index]!;
    if (location === stopped || known.size === known.add(shortKeyOf(state, slots)).size) continue;
    const moves = location.step(state);
    if ((work += moves.length) > mostWork || !tests[location.index]!.every((test) => test(state)))
      return false;
    for (const move of moves) pending.push([location.next[move.branch]!, move.state]);
  }
  return true;
}

const MOST_VALUES = 1_000;
const MOST_BITS = 256;

/** Every value of each followed variable that linear bounds leave few of, as far as the listing stays short. */
function firstStates({ variables, initial }: Started, followed: readonly string[]): Valuation[] {
  const facts = conjunctsOf(and(initial, boundsOfTypes(variables)));
  const constraints = facts.flatMap((fact) => (fact.kind === "comparison" && linearConstraint(fact)) || []);
  let states: Valuation[] = [new Map()];
  for (const name of followed) {
    const isInteger = isIntegerType(variables.get(name) ?? "real");
    states = states.flatMap((state, _, { length }) => {
      const { low, high } = boundsOn(name, constraints, state);
      if (!low || !high) return [state];
      if (!isInteger) return [Q.equals(low.value, high.value) ? new Map(state).set(name, low.value) : state];
      const [first, last] = integersBetween(low, high);
      const count = Number(last - first) + 1;
      if (count * length > MOST_VALUES) return [state];
      return Array.from({ length: count }, (_, step) => new Map(state).set(name, Q.of(first + BigInt(step))));
    });
  }
  return states.filter((state) =>
    facts.every((fact) => !mentionsOnly(fact, state) || holds(fact, state) !== false),
  );
}
