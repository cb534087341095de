/** Guesses of facts that hold at each loop. None is trusted. */
import { all, compare, conjunctsOf, TRUE, type Comparison, type Condition } from "../../../algebra/condition";
import { complement } from "../../../algebra/definedness";
import { add, ONE, subtract, variable, type Expression } from "../../../algebra/expression";
import { distinct, mentions, mentionsAny } from "../../../algebra/queries";
import { substitute, variablesOf } from "../../../algebra/traverse";
import type { ProgramProblem } from "../../../core/problem";
import {
  changedBy,
  loopsOf,
  operandsOf,
  statementsOf,
  type Loop,
  type Site,
  type Statement,
} from "../../../core/program";
import { extremesOf, type Update } from "../../../program/form/changes";
import { isEvident } from "../../../program/form/evident";
import { regionAround } from "../../../program/states";
import { simplify } from "../../../algebra/guarded-sum";

/** For each loop: the initial condition, and what earlier statements and tests leave true, with weaker forms. */
export function candidateFacts(
  {
    program,
    initial,
    variables,
    helpers = new Set(),
  }: Pick<ProgramProblem, "program" | "initial" | "variables" | "helpers">,
  moreFacts: (loop: Loop, facts: readonly Condition[]) => Condition[] = () => [],
): Map<Site, readonly Condition[]> {
  const found = new Map<Site, readonly Condition[]>();
  const spent = spentHelpers(program, helpers);
  const telling = (facts: readonly Condition[]): Condition[] =>
    distinct(facts).filter((fact) => fact.kind !== "truth" && !isEvident(fact, variables));
  const after = (statement: Statement, facts: readonly Condition[]): readonly Condition[] => {
    const given = (condition: Condition): Condition[] => [...facts, ...conjunctsOf(condition)];
    switch (statement.kind) {
      case "sequence":
        return statement.statements.reduce((known, part) => after(part, known), facts);
      case "assign":
      case "draw":
      case "choose":
        return afterUpdate(statement, facts).slice(-MOST_FACTS);
      case "tick":
        return facts;
      case "assert":
      case "observe":
        return given(statement.condition);
      case "choice":
      case "adversary":
        return telling([...after(statement.left, facts), ...after(statement.right, facts)]);
      case "if":
        return telling([
          ...after(statement.consequent, given(statement.condition)),
          ...after(statement.alternative, given(complement(statement.condition))),
        ]);
      case "while": {
        const useless = spent(statement);
        const useful = [...variablesOf(...facts)].filter((name) => !useless.has(name));
        const linked = regionAround(useful, {
          variables,
          condition: all(facts.filter(({ kind }) => kind !== "truth")),
        });
        const live = useless.size > 0 ? conjunctsOf(linked.condition) : facts;
        const candidates = telling([
          ...conjunctsOf(statement.hint?.facts ?? TRUE),
          ...live.flatMap(withWeakerForms),
          ...overshoots(statement, facts),
          ...statementsOf(statement.body).flatMap((part) =>
            part.kind === "assert" || part.kind === "observe" ? conjunctsOf(part.condition) : [],
          ),
          ...moreFacts(statement, facts),
        ]);
        found.set(statement.site, candidates);
        after(statement.body, [...candidates, ...conjunctsOf(statement.guard)]);
        // Each loop in a long row would otherwise inherit the guesses of all before it.
        const changed = changedBy(statement);
        const stale = found.size > FEW_LOOPS ? candidates.filter((fact) => mentionsAny(fact, changed)) : [];
        const kept = candidates.filter((fact) => !stale.slice(0, -MOST_INHERITED).includes(fact));
        return [...kept, ...conjunctsOf(complement(statement.guard))];
      }
    }
  };
  after(program, conjunctsOf(initial));
  return found;
}

/** What the guard and the tests of a loop's body say of the state at the end of some pass. */
export function factsAfter(
  { guard, body }: Loop,
  problem: Pick<ProgramProblem, "variables">,
): readonly Condition[] {
  const next: Loop = { kind: "while", site: -1, guard: TRUE, body: { kind: "sequence", statements: [] } };
  const program: Statement = { kind: "sequence", statements: [body, next] };
  return candidateFacts({ variables: problem.variables, program, initial: guard }).get(next.site)!;
}

const MOST_FACTS = 300;
const FEW_LOOPS = 4;
const MOST_INHERITED = 2;

/** For a loop, the helpers that no statement mentions from the outermost loop around it on. */
function spentHelpers(program: Statement, helpers: ReadonlySet<string>): (loop: Loop) => ReadonlySet<string> {
  const statements = helpers.size > 0 ? statementsOf(program) : [];
  return (loop) => {
    const first = statements.findIndex((part) => part.kind === "while" && loopsOf(part).includes(loop));
    const needed = variablesOf(...statements.slice(first).flatMap(operandsOf));
    return new Set([...helpers].filter((name) => !needed.has(name)));
  };
}

function afterUpdate(update: Update, facts: readonly Condition[]): Condition[] {
  const { target } = update;
  const own = variable(target);
  if (update.kind !== "assign") {
    const ends = ([1, -1] as const).flatMap((side) =>
      (extremesOf(update, side) ?? []).map((end) => compare(own, side > 0 ? "<=" : ">=", end)),
    );
    return [...facts.filter((fact) => !mentions(fact, target)), ...ends];
  }
  if (!mentions(update.value, target)) {
    return [...facts.filter((fact) => !mentions(fact, target)), compare(own, "==", update.value)];
  }
  const shift = simplify(subtract(update.value, own));
  if (mentions(shift, target)) return [...facts];
  const earlier = new Map([[target, subtract(own, shift)]]);
  return facts.map((fact) => (mentions(fact, target) ? substitute(fact, earlier) : fact));
}

function withWeakerForms(fact: Condition): Condition[] {
  if (fact.kind !== "comparison" || fact.relation !== "==") return [fact];
  return [fact, { ...fact, relation: "<=" }, { ...fact, relation: ">=" }];
}

/** A loop that runs while `x < n` often keeps `x <= n`, if something is known of x or n at its start. */
function overshoots(loop: Loop, facts: readonly Condition[]): Condition[] {
  const known = variablesOf(...facts);
  const changed = changedBy(loop);
  return conjunctsOf(loop.guard).flatMap((test) =>
    test.kind === "comparison" && mentionsAny(test, known) && mentionsAny(test, changed)
      ? oneStepPast(test)
      : [],
  );
}

function oneStepPast({ left, relation, right }: Comparison): Condition[] {
  const atMost = (smaller: Expression, larger: Expression): Condition => compare(smaller, "<=", larger);
  switch (relation) {
    case "<":
      return [atMost(left, right)];
    case ">":
      return [atMost(right, left)];
    case "<=":
      return [atMost(left, add(right, ONE))];
    case ">=":
      return [atMost(right, add(left, ONE))];
    case "!=":
      return [atMost(left, right), atMost(right, left)];
    case "==":
      return [];
  }
}
