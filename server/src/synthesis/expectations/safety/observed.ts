/** Guesses of facts at a loop from the states in which exact runs test its guard. */
import { distinctBy, remembered } from "../../../algebra/collections";
import { compare, not, or, TRUE, type Condition } from "../../../algebra/condition";
import { holds, type Valuation } from "../../../algebra/evaluate";
import { number, variable } from "../../../algebra/expression";
import { distinct, mentionsOnly } from "../../../algebra/queries";
import { variablesOf } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import { changedBy, type Loop, type Site } from "../../../core/program";
import { requirementsIn, type Subject } from "../../../kernel/safety";
import { Graph } from "../../../program/graph";
import { keyOf, sizeOf } from "../../../program/layout";
import { stateKey } from "../../../program/states";
import { wander, type Trail } from "./possible-runs";
import { sampleAtScales } from "../simulation/sample-states";
import { equalitiesAmong } from "./equalities";
import { inequalitiesAmong } from "./inequalities";

/** The states at one loop, without the variables that nothing reads from there on. */
export class Observed {
  constructor(
    private readonly loop: Loop,
    private readonly problem: Subject,
    private readonly states: readonly Valuation[],
  ) {}

  /** Whether a fact mentions only what matters at the loop, and no run was seen to break it. */
  readonly allows = (fact: Condition): boolean =>
    this.states.every((state) => mentionsOnly(fact, state) && holds(fact, state) !== false);

  refutes(fact: Condition): boolean {
    return this.states.some((state) => mentionsOnly(fact, state) && holds(fact, state) === false);
  }

  readonly equalities = remembered((degree: number) =>
    this.byCases((states) => equalitiesAmong(states, degree)),
  );

  /** On the named variables alone, or with none on all and on pairs of them. */
  inequalities(names?: ReadonlySet<string>): Condition[] {
    const changed = changedBy(this.loop);
    return this.byCases((states) => inequalitiesAmong(states, changed, this.problem.variables, names));
  }

  /** Facts of all the states, and those that hold only while the loop runs, or only for one value of a flag. */
  private byCases(factsOf: (states: readonly Valuation[]) => Condition[]): Condition[] {
    const { loop, problem, states } = this;
    const flags = [...changedBy(loop)].filter(
      (name) => problem.variables.get(name) === "bool" && states[0]?.has(name),
    );
    const cases = flags
      .slice(0, MOST_FLAGS)
      .flatMap((name) => [0, 1].map((value) => compare(variable(name), "==", number(value))));
    const exit = states.filter((state) => !holds(loop.guard, state));
    // What the guard itself says is no news.
    const isPlain = (fact: Condition): boolean =>
      this.allows(fact) ||
      (exit.length > 0 &&
        exit.every((state) => !holds(fact, state)) &&
        mentionsOnly(fact, variablesOf(loop.guard)));
    return distinct(
      [TRUE, loop.guard, ...cases].flatMap((where) => {
        const part = states.filter((state) => holds(where, state));
        if (part.length === 0 || (where !== TRUE && part.length === states.length)) return [];
        return factsOf(part).flatMap((fact) =>
          where === TRUE ? fact : isPlain(fact) ? [] : or(not(where), fact),
        );
      }),
    );
  }
}

export function observe(problem: Subject, { random, deadline }: Context): Map<Site, Observed> {
  const { program, variables, initial } = problem;
  const graph = new Graph(program, variables.keys(), variables);
  const { layout, locations } = graph;
  const live = graph.liveSlots(
    variablesOf(...requirementsIn(problem).flatMap(({ statement, goal }) => (statement ? [] : goal))),
  );
  const seen = locations.map(() => new Map<string, Valuation>());
  const starts = distinctBy(
    sampleAtScales({ variables, condition: initial }, SCALES, STARTS_PER_SCALE, random),
    stateKey,
  );
  for (const start of starts) {
    deadline.check();
    const visits = new Int32Array(locations.length);
    const visit = ({ location: { command, index }, state }: Trail): "go on" | "stop" => {
      // The first tests of each run, and a few of the later ones.
      if (command?.kind === "while" && random.next() * ++visits[index]! < EARLY_VISITS)
        seen[index]!.set(
          keyOf(state, live[index]!),
          layout.valuationOf(
            state,
            live[index]!.map((slot) => layout.names[slot]!),
          ),
        );
      return command?.kind === "while" && sizeOf(state) > MOST_BITS ? "stop" : "go on";
    };
    wander(graph, start, LONGEST_RUN, visit, random);
  }
  return new Map(
    locations.flatMap(({ command, index }) =>
      command?.kind === "while"
        ? [[command.site, new Observed(command, problem, [...seen[index]!.values()])] as const]
        : [],
    ),
  );
}

const SCALES = [3, 12, 60];
const STARTS_PER_SCALE = 30;
const LONGEST_RUN = 600;
const EARLY_VISITS = 3;
const MOST_BITS = 128;
const MOST_FLAGS = 3;
