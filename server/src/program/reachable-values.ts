/** Every value that some variables can reach. The others are unknown, and a test that reads one goes both ways. */
import { groupedBy } from "../algebra/collections";
import { conjunctsOf, MIRRORED, type Condition } from "../algebra/condition";
import { holds, type Valuation } from "../algebra/evaluate";
import { constantOf, variable } from "../algebra/expression";
import { mentionsOnly } from "../algebra/queries";
import * as Q from "../algebra/rational";
import type { ExpectationProblem } from "../core/problem";
import type { Statement } from "../core/program";
import { isIntegerType, typeBounds } from "../core/variables";
import { Graph, type Location } from "./graph";
import { keyOf, sizeOf, type State } from "./layout";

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
): boolean {
  const { layout, locations, entry } = new Graph(problem.program, followed);
  const slots = [...layout.slots.values()];
  const byStatement = groupedBy(goals, ({ statement }) => statement);
  const tests = locations.map(({ command }) =>
    (byStatement.get(command) ?? []).map(({ goal }) => layout.test(goal)),
  );
  const seen = locations.map(() => new Set<string>());
  const pending = firstStates(problem, layout.names).map((start): [Location, State] => [
    entry,
    layout.stateOf(start),
  ]);
  for (let work = 0; pending.length > 0;) {
    const [location, reached] = pending.pop()!;
    const state = reached.map((value) => (sizeOf([value]) > MOST_BITS ? undefined : value));
    const known = seen[location.index]!;
    if (known.size === known.add(keyOf(state, slots)).size) continue;
    const moves = location.step(state);
    if ((work += moves.length) > MOST_WORK || !tests[location.index]!.every((test) => test(state)))
      return false;
    for (const move of moves) pending.push([location.next[move.branch]!, move.state]);
  }
  return true;
}

const MOST_WORK = 60_000;
const MOST_VALUES = 1_000;
const MOST_BITS = 256;

/** Every value of each followed variable that constant bounds leave few of, as far as the listing stays short. */
function firstStates({ variables, initial }: Started, followed: readonly string[]): Valuation[] {
  let states: Valuation[] = [new Map()];
  for (const name of followed) {
    const type = variables.get(name)!;
    const facts = [...conjunctsOf(initial), ...conjunctsOf(typeBounds(variable(name), type))];
    const [low, high] = [limitOn(name, ">", facts), limitOn(name, "<", facts)];
    if (!low || !high || (!isIntegerType(type) && !Q.equals(low, high))) continue;
    const first = isIntegerType(type) ? Q.of(Q.ceil(low)) : low;
    const count = Math.max(0, Number(Q.floor(Q.subtract(high, first))) + 1);
    if (count * states.length > MOST_VALUES) continue;
    states = states
      .flatMap((state) =>
        Array.from({ length: count }, (_, step) => new Map(state).set(name, Q.add(first, Q.of(step)))),
      )
      .filter((state) => facts.every((fact) => !mentionsOnly(fact, state) || holds(fact, state) !== false));
  }
  return states;
}

/** The tightest constant that a fact says the variable is at least (`>`) or at most (`<`). */
function limitOn(name: string, side: "<" | ">", facts: readonly Condition[]): Q.Rational | undefined {
  const limits = facts.flatMap((fact) => {
    if (fact.kind !== "comparison") return [];
    const forms = [fact, { left: fact.right, relation: MIRRORED[fact.relation], right: fact.left }];
    return forms.flatMap(({ left, relation, right }) =>
      left.kind === "variable" && left.name === name && (relation[0] === side || relation === "==")
        ? (constantOf(right) ?? [])
        : [],
    );
  });
  return limits.length > 0 ? limits.reduce(side === "<" ? Q.min : Q.max) : undefined;
}
