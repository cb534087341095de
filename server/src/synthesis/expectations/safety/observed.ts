/** Guesses of facts at a loop from the states in which exact runs test its guard. */
import { entryOf, groupedBy, remembered } from "../../../algebra/collections";
import { any, compare, not, or, TRUE, type Condition } from "../../../algebra/condition";
import { holds, rationalValue, type Valuation } from "../../../algebra/evaluate";
import { add, number, ONE, variable, ZERO } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { comparisonsIn, distinct, mentionsOnly } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { substitute, variablesOf } from "../../../algebra/traverse";
import { changedBy, statementsOf, type Loop, type Site } from "../../../core/program";
import { Random } from "../../../core/random";
import { isIntegerType } from "../../../core/variables";
import { isEvident } from "../../../program/form/evident";
import { keyOf, type State } from "../../../program/layout";
import { isAt } from "../../../program/states";
import { equalitiesAmong, residuesAmong } from "./equalities";
import type { BreachSearch, Walk } from "./faults";
import { boundsAmong, ellipsoidsAround, facetsAmong } from "./inequalities";
import { someOutcome } from "./possible-runs";
import { specialTerms, withReserve } from "./strengthening";

/** Facts are fitted to `typical` states. The `far` ones weed out those that only say how far the runs went. */
export type Role = "typical" | "far";

/** Takes a walk, and adds what it sees at each loop. */
export function observe(search: BreachSearch, walk: Walk, role: Role, loops: Map<Site, Observed>): void {
  const { graph, live, context } = search;
  const observers = graph.locations.map(
    ({ command, index }) =>
      command?.kind === "while" &&
      entryOf(loops, command.site, () => new Observed(command, live[index]!, search)),
  );
  const visits: Int32Array[] = [];
  search.walk(walk, ({ location: { index }, state }, run) => {
    const observer = observers[index];
    if (!observer) return;
    // The first tests of each run, and a few of the later ones.
    const count = ++(visits[run] ??= new Int32Array(observers.length))[index]!;
    if (context.random.next() * count < EARLY_VISITS) observer.add(state, role);
  });
}

/** The states at one loop, without the variables that nothing reads from there on. */
export class Observed {
  private readonly seen = new Map<string, State>();
  private readonly typical: Valuation[] = [];
  private readonly names: ReadonlySet<string>;
  private readonly changed: ReadonlySet<string>;

  constructor(
    readonly loop: Loop,
    private readonly live: readonly number[],
    private readonly search: BreachSearch,
  ) {
    this.names = new Set(live.map((slot) => search.graph.layout.names[slot]!));
    this.changed = changedBy(loop);
  }

  add(state: State, role: Role): void {
    const isNew = this.seen.size < this.seen.set(keyOf(state, this.live), state).size;
    if (isNew && role === "typical")
      this.typical.push(this.search.graph.layout.valuationOf(state, this.names));
  }

  /** Whether a fact mentions only what matters at the loop, and no run was seen to break it. */
  readonly allows = (fact: Condition): boolean => mentionsOnly(fact, this.names) && !this.refutes(fact);

  refutes(fact: Condition): boolean {
    if (!mentionsOnly(fact, this.names)) return false;
    const test = this.search.graph.layout.test(fact);
    return [...this.seen.values()].some((state) => test(state) === false);
  }

  readonly equalities = remembered((degree: number) =>
    this.byCases(this.flagCases(), (states) => equalitiesAmong(states, degree)),
  );

  /** Of degree 2 in the variables and in the special terms of some goals, taken of the variables in the guard. */
  equalitiesLike(goals: readonly Condition[]): Condition[] {
    const counters = [...variablesOf(this.loop.guard)].filter((name) => this.changed.has(name));
    const terms = specialTerms(goals, counters).filter((term) => mentionsOnly(term, this.names));
    const states = this.typical.flatMap((state) => {
      const values = terms.map((term) => [print(term), rationalValue(term, state)] as const);
      return values.every(([, value]) => value) ? (new Map([...state, ...values]) as Valuation) : [];
    });
    if (terms.length === 0 || states.length === 0) return [];
    const meanings = new Map(terms.map((term) => [print(term), term]));
    return equalitiesAmong(states, 2).map((fact) => substitute(fact, meanings));
  }

  /** Stronger forms of the goals, which some states meet with equality. */
  strengthened(goals: readonly Condition[]): Condition[] {
    const names = [...this.names].filter((name) => this.changed.has(name));
    const isTight = (fact: Condition): boolean =>
      fact.kind === "comparison" && this.refutes(compare(add(fact.left, ONE), fact.relation, fact.right));
    return goals
      .flatMap((goal) => withReserve(goal, names))
      .filter((fact) => this.allows(fact) && isTight(fact));
  }

  /** The remainders that an integer, or the sum or difference of two, is never seen to have. */
  residues(): Condition[] {
    const { variables } = this.search.problem;
    const names = [...this.names].filter(
      (name) => this.changed.has(name) && isIntegerType(variables.get(name)!),
    );
    return residuesAmong(this.typical, names);
  }

  /** Linear inequalities among up to so many of the variables. */
  facets(size: number, only = this.names): Condition[] {
    return this.byCases(this.flagCases(), (states) => this.inequalities(states, size, only));
  }

  ellipsoids(): Condition[] {
    const { variables } = this.search.problem;
    const reals = [...this.names].filter(
      (name) => this.changed.has(name) && !isIntegerType(variables.get(name)!),
    );
    const zeros = [...variables.keys()].map((name) => [name, Q.ZERO] as const);
    // Every step makes the same draws, so that they add no noise to the fit.
    return ellipsoidsAround(this.typical, reals, (state) =>
      someOutcome(this.loop.body, new Map([...zeros, ...state]), new Random(1)),
    );
  }

  /** Linear facts for each side of a test in the body, and for each joint value of the variables with few values. */
  modes(): Condition[] {
    const tests = comparisonsIn(
      ...statementsOf(this.loop.body).flatMap((part) => (part.kind === "if" ? part.condition : [])),
    );
    const tested = variablesOf(this.loop.guard, ...tests);
    const { layout } = this.search.graph;
    const counts = (name: string): number =>
      new Set([...this.seen.values()].map((state) => keyOf(state, [layout.slots.get(name)!]))).size;
    const few = [...this.names].filter(
      (name) => this.changed.has(name) && tested.has(name) && counts(name) <= MOST_VALUES,
    );
    const modeOf = (state: Valuation): Valuation => new Map(few.map((name) => [name, state.get(name)!]));
    const modes = [
      ...groupedBy(this.typical, (state) => [...modeOf(state).values()].map(Q.toString).join()),
    ].map(([, [state]]) => isAt(modeOf(state!)));
    const others = new Set([...this.names].filter((name) => !few.includes(name)));
    const linear = (states: readonly Valuation[]): Condition[] => [
      ...equalitiesAmong(
        states.map((state) => new Map([...state].filter(([name]) => others.has(name)))),
        1,
      ).flatMap(withLooserForms),
      ...this.inequalities(states, 2, others),
    ];
    if (few.length > 0 && modes.length <= MOST_MODES) return [any(modes), ...this.byCases(modes, linear)];
    const sides = tests.filter((test) => mentionsOnly(test, this.names)).flatMap((test) => [test, not(test)]);
    return this.byCases(sides.slice(0, MOST_MODES), linear);
  }

  private inequalities(states: readonly Valuation[], size: number, only: ReadonlySet<string>): Condition[] {
    const { problem, context } = this.search;
    const { variables } = problem;
    const names = [...this.names].filter((name) => only.has(name) && variables.get(name) !== "bool");
    return [
      ...names.flatMap((name) => (this.changed.has(name) ? boundsAmong(states, variable(name)) : [])),
      ...facetsAmong(states, names, this.changed, size, context.deadline),
    ].filter((fact) => !isEvident(fact, variables));
  }

  /** Where the loop runs, and for each value of a flag. */
  private flagCases(): Condition[] {
    const { variables } = this.search.problem;
    const flags = [...this.names].filter((name) => variables.get(name) === "bool" && this.changed.has(name));
    return [
      this.loop.guard,
      ...flags
        .slice(0, MOST_FLAGS)
        .flatMap((name) => [0, 1].map((value) => compare(variable(name), "==", number(value)))),
    ];
  }

  /** Facts of all the states, and those that hold only in one of the cases. */
  private byCases(
    cases: readonly Condition[],
    factsOf: (states: readonly Valuation[]) => Condition[],
  ): Condition[] {
    const { typical } = this;
    // What the case itself says is no news.
    const isPlain = (fact: Condition, where: Condition): boolean =>
      this.allows(fact) || (mentionsOnly(fact, variablesOf(where)) && this.allows(or(where, not(fact))));
    return distinct(
      [TRUE, ...cases].flatMap((where) => {
        const part = typical.filter((state) => holds(where, state));
        if (part.length === 0 || (where !== TRUE && part.length === typical.length)) return [];
        return factsOf(part).flatMap((fact) =>
          where === TRUE ? fact : isPlain(fact, where) ? [] : or(not(where), fact),
        );
      }),
    );
  }
}

/** An equation that all runs keep may be too exact for a step to keep it. */
function withLooserForms(fact: Condition): Condition[] {
  if (fact.kind !== "comparison" || variablesOf(fact).size < 2) return [fact];
  const { left, right } = fact;
  return [
    fact,
    ...[ZERO, ONE].flatMap((slack) => [
      compare(left, "<=", add(right, slack)),
      compare(right, "<=", add(left, slack)),
    ]),
  ];
}

const EARLY_VISITS = 4;
const MOST_FLAGS = 3;
const MOST_VALUES = 6;
const MOST_MODES = 30;
