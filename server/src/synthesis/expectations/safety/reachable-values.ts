/**
 * Proves requirements by listing every value that some variables can reach. A state leaves out each
 * variable whose value is not known, and a test that reads one goes both ways.
 */
import { distinctBy, reachedFrom } from "../../../algebra/collections";
import { compare, conjunctsOf, MIRRORED, type Condition } from "../../../algebra/condition";
import { holds, rationalValue, type Valuation } from "../../../algebra/evaluate";
import {
  constantOf,
  number,
  ONE,
  subtract,
  variable,
  ZERO,
  type Expression,
} from "../../../algebra/expression";
import { mentionsOnly } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { variablesOf } from "../../../algebra/traverse";
import type { Deadline } from "../../../core/deadline";
import { operandsOf, statementsOf, type Statement } from "../../../core/program";
import { isIntegerType, typeBounds } from "../../../core/variables";
import { updatesOf, type Update } from "../../../kernel/calculus/changes";
import { outcomesOf } from "../../../program/distributions/table";
import type { Requirements, Subject } from "./prove-requirements";
import type { Requirement } from "../../../kernel/requirements";

/** It follows the variables that feed the wanted requirements, and then those of the tests too. */
export function holdInEveryState(
  problem: Subject,
  requirements: Requirements,
  wanted: ReadonlySet<Requirement>,
  deadline: Deadline,
): boolean {
  const goals = [...wanted].map(({ goal }) => goal);
  const tests = statementsOf(problem.program).flatMap((part) =>
    "target" in part || part.kind === "tick" ? [] : operandsOf(part),
  );
  return [goals, [...goals, ...tests]].some((roots) => {
    const followed = feeding(variablesOf(...roots), problem.program);
    const goalsAt = (statement?: Statement): Condition[] =>
      requirements
        .get(statement)!
        .flatMap((requirement) => (wanted.has(requirement) ? [requirement.goal] : []));
    const listing: Listing = { followed, goalsAt, deadline, work: 0 };
    try {
      check(undefined, after(problem.program, firstStates(problem, followed), listing), listing);
      return true;
    } catch (error) {
      if (error === NOT_SHOWN) return false;
      throw error;
    }
  });
}

const NOT_SHOWN = new Error("a requirement may fail, or the states are too many");
const MOST_WORK = 50_000;
const MOST_VALUES = 1_000;
const LARGEST_VALUE_IN_BITS = 256;

interface Listing {
  readonly followed: ReadonlySet<string>;
  readonly goalsAt: (statement?: Statement) => readonly Condition[];
  readonly deadline: Deadline;
  work: number;
}

function after(statement: Statement, states: readonly Valuation[], listing: Listing): readonly Valuation[] {
  check(statement, states, listing);
  const unless = (outcome: boolean, test: Condition, from = states): Valuation[] =>
    from.filter((state) => outcomeOf(test, state) !== outcome);
  switch (statement.kind) {
    case "sequence":
      return statement.statements.reduce((reached, part) => after(part, reached, listing), states);
    case "tick":
      return states;
    case "assign":
    case "draw":
      if (!listing.followed.has(statement.target)) return states;
      return distinctStates(states.flatMap((state) => updated(statement, state, listing)));
    case "choice":
      return distinctStates([
        ...after(statement.left, unless(false, isPositive(statement.probability)), listing),
        ...after(statement.right, unless(false, isPositive(subtract(ONE, statement.probability))), listing),
      ]);
    case "if":
      return distinctStates([
        ...after(statement.consequent, unless(false, statement.condition), listing),
        ...after(statement.alternative, unless(true, statement.condition), listing),
      ]);
    case "while": {
      const reached = new Map(states.map((state) => [keyOf(state), state]));
      for (let fresh = states; fresh.length > 0;) {
        const next = after(statement.body, unless(false, statement.guard, fresh), listing);
        fresh = next.filter((state) => !reached.has(keyOf(state)));
        check(statement, fresh, listing);
        for (const state of fresh) reached.set(keyOf(state), state);
      }
      return unless(true, statement.guard, [...reached.values()]);
    }
  }
}

function check(statement: Statement | undefined, states: readonly Valuation[], listing: Listing): void {
  listing.deadline.check();
  spend(states.length, listing);
  const goals = listing.goalsAt(statement);
  if (!states.every((state) => goals.every((goal) => outcomeOf(goal, state)))) throw NOT_SHOWN;
}

function updated(update: Update, state: Valuation, listing: Listing): Valuation[] {
  const values = valuesOf(update, state);
  spend(values.length, listing);
  return values.map((value) => {
    const next = new Map(state);
    if (value && Q.size(value) <= LARGEST_VALUE_IN_BITS) return next.set(update.target, value);
    next.delete(update.target);
    return next;
  });
}

/** `undefined` stands for any value. */
function valuesOf(update: Update, state: Valuation): (Q.Rational | undefined)[] {
  const valueOf = (value: Expression): Q.Rational | undefined =>
    mentionsOnly(value, state) ? rationalValue(value, state) : undefined;
  if (update.kind === "assign") return [valueOf(update.value)];
  const parameters = update.distribution.parameters.map((own) =>
    valueOf(own) ? number(valueOf(own)!) : own,
  );
  const outcomes = outcomesOf({ ...update.distribution, parameters }, MOST_VALUES);
  const possible = outcomes?.filter(({ probability }) => outcomeOf(isPositive(probability), state) !== false);
  return possible?.map(({ value }) => valueOf(value)) ?? [undefined];
}

/** Every value of each followed variable that constant bounds leave few of, as far as the listing stays short. */
function firstStates({ variables, initial }: Subject, followed: ReadonlySet<string>): Valuation[] {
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
      .filter((state) => facts.every((fact) => outcomeOf(fact, state) !== false));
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

function feeding(names: Set<string>, program: Statement): Set<string> {
  const updates = updatesOf(program);
  return reachedFrom(names, (name) =>
    variablesOf(...updates.flatMap((update) => (update.target === name ? operandsOf(update) : []))),
  );
}

function outcomeOf(test: Condition, state: Valuation): boolean | undefined {
  return mentionsOnly(test, state) ? holds(test, state) : undefined;
}

function isPositive(probability: Expression): Condition {
  return compare(probability, ">", ZERO);
}

function spend(amount: number, listing: Listing): void {
  if ((listing.work += amount) > MOST_WORK) throw NOT_SHOWN;
}

function distinctStates(states: readonly Valuation[]): Valuation[] {
  return distinctBy(states, keyOf);
}

function keyOf(state: Valuation): string {
  return [...state]
    .map(([name, value]) => `${name}=${Q.toString(value)}`)
    .sort()
    .join();
}
