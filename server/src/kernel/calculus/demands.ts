/**
 * Conditions that must hold on almost every run, carried back to the start of the program or of a loop's
 * body, where they become claims. It assumes that no fault has come before, and that supports hold.
 */
import { concatenated, entryOf, remembered } from "../../algebra/collections";
import {
  all,
  and,
  compare,
  conjunctsOf,
  FALSE,
  isTruth,
  TRUE,
  type Condition,
} from "../../algebra/condition";
import { complement } from "../../algebra/definedness";
import { constantOf, ONE, subtract, variable, ZERO, type Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import { mentionsAny } from "../../algebra/queries";
import { substitute, variablesOf } from "../../algebra/traverse";
import type { Claim } from "../../core/claim";
import { changedBy, type Loop, type Statement, type Supports } from "../../core/program";
import type { Variables, VariableType } from "../../core/variables";
import { neverMoves } from "../../program/form/changes";
import { isEvident, isStrictProbability } from "../../program/form/evident";
import { normalCondition } from "../../algebra/guarded-sum";
import { conjoin } from "../../algebra/guards";
import { tryClosedForm } from "../../algebra/work";
import { lawOf } from "../../program/distributions/table";

/** The tag tells the caller which of its demands a claim comes from. */
export interface Demand<Tag> {
  readonly tag: Tag;
  readonly goal: Condition;
}

export interface Demands<Tag> {
  readonly variables: Variables;
  readonly supports: Supports;
  /** What holds at the start. */
  readonly assumption: Condition;
  /** What must hold before a statement; for a loop, at each test of its guard. */
  readonly before?: (statement: Statement) => readonly Demand<Tag>[];
  readonly atEnd?: readonly Demand<Tag>[];
}

/** Claims that together show every demand. They may have more variables, for drawn values. */
export function claimsFor<Tag>(statement: Statement, demands: Demands<Tag>): { tag: Tag; claim: Claim }[] {
  const walk: Walk<Tag> = {
    ...demands,
    types: new Map(demands.variables),
    claims: [],
  };
  discharge(back(statement, clausesOf(demands.atEnd ?? [], walk), walk), demands.assumption, walk);
  return walk.claims;
}

/** Says that the goal holds if all of the premises do. */
interface Clause<Tag> extends Demand<Tag> {
  readonly premises: readonly Condition[];
}

interface Walk<Tag> extends Demands<Tag> {
  /** The variables, and the names given to drawn values and to values after loops. */
  readonly types: Map<string, VariableType>;
  readonly claims: { tag: Tag; claim: Claim }[];
}

const MOST_CLAUSES_PER_GOAL = 16;
const MOST_CLAUSES_PER_TAG = 400;

function back<Tag>(
  statement: Statement,
  after: readonly Clause<Tag>[],
  walk: Walk<Tag>,
): readonly Clause<Tag>[] {
  const own = clausesOf(walk.before?.(statement) ?? [], walk);
  const replacing = (target: string, value: Expression): Clause<Tag>[] =>
    rewritten(after, new Map([[target, value]]), TRUE, walk);
  switch (statement.kind) {
    case "sequence":
      return statement.statements.reduceRight((clauses, part) => back(part, clauses, walk), after);
    case "assign":
      return [...own, ...replacing(statement.target, statement.value)];
    case "tick":
      return [...own, ...after];
    case "draw": {
      const { target, distribution } = statement;
      const law = lawOf(distribution);
      if (law.kind === "listed") {
        const branches = law.outcomes.map(({ value, probability }): Branch<Tag> => [
          isPossible(probability, walk),
          replacing(target, value),
        ]);
        return [...own, ...joined(branches, walk)];
      }
      const drawn = freshVariable(target, law.kind === "integer" ? "int" : "real", walk);
      return [...own, ...rewritten(after, new Map([[target, drawn]]), law.canBe(drawn), walk)];
    }
    case "assert":
    case "observe":
      return [
        ...own,
        ...joined(
          [
            [statement.condition, after],
            [complement(statement.condition), []],
          ],
          walk,
        ),
      ];
    case "adversary":
      return [
        ...own,
        ...joined(
          [
            [TRUE, back(statement.left, after, walk)],
            [TRUE, back(statement.right, after, walk)],
          ],
          walk,
        ),
      ];
    case "choose": {
      const { target, low, high } = statement;
      const chosen = freshVariable(target, walk.variables.get(target)!, walk);
      const isWithin = and(compare(low, "<=", chosen), compare(chosen, "<=", high));
      return [...own, ...rewritten(after, new Map([[target, chosen]]), isWithin, walk)];
    }
    case "choice": {
      const left: Branch<Tag> = [isPossible(statement.probability, walk), back(statement.left, after, walk)];
      const isRightPossible = isPossible(subtract(ONE, statement.probability), walk);
      return [...own, ...joined([left, [isRightPossible, back(statement.right, after, walk)]], walk)];
    }
    case "if": {
      const { condition, consequent, alternative } = statement;
      const taken: Branch<Tag> = [condition, back(consequent, after, walk)];
      return [...own, ...joined([taken, [complement(condition), back(alternative, after, walk)]], walk)];
    }
    case "while": {
      const support = walk.supports.get(statement.site) ?? TRUE;
      discharge(back(statement.body, own, walk), and(support, statement.guard), walk);
      return [...own, ...beforeLoop(statement, support, after, walk)];
    }
  }
}

/** After a loop, the variables that it changes have any values that its support and guard allow. */
function beforeLoop<Tag>(
  loop: Loop,
  support: Condition,
  after: readonly Clause<Tag>[],
  walk: Walk<Tag>,
): Clause<Tag>[] {
  if (after.length === 0) return [];
  const finals = new Map(
    [...changedBy(loop)].map((name) => [name, freshVariable(name, walk.variables.get(name)!, walk)]),
  );
  const trends = [...finals].flatMap(([name, final]) => [
    neverMoves(loop, name, 1, walk.variables) ? compare(final, "<=", variable(name)) : TRUE,
    neverMoves(loop, name, -1, walk.variables) ? compare(final, ">=", variable(name)) : TRUE,
  ]);
  return rewritten(
    after,
    finals,
    and(substitute(and(support, complement(loop.guard)), finals), ...trends),
    walk,
  );
}

/** Puts values in the place of variables. The clauses that this changes get a new premise. */
function rewritten<Tag>(
  clauses: readonly Clause<Tag>[],
  values: ReadonlyMap<string, Expression>,
  premise: Condition,
  walk: Walk<Tag>,
): Clause<Tag>[] {
  const names = new Set(values.keys());
  const isChanged = (part: Condition): boolean => mentionsAny(part, names);
  const changed = remembered((part: Condition) => (isChanged(part) ? substitute(part, values) : part));
  return concatenated(clauses, (clause) => {
    const { tag, premises, goal } = clause;
    if (!isChanged(goal) && !premises.some(isChanged)) return [clause];
    return clauseOf(tag, all([...premises.map(changed), premise]), changed(goal), walk);
  });
}

type Branch<Tag> = readonly [premise: Condition, clauses: readonly Clause<Tag>[]];

/** A clause of every branch needs no premise. Where clauses grow too many, stronger ones take their place. */
function joined<Tag>(branches: readonly Branch<Tag>[], walk: Walk<Tag>): Clause<Tag>[] {
  const sets = branches.map(([, clauses]) => new Set(clauses));
  const byTag = new Map<Tag, Map<string, Map<string, Clause<Tag>>>>();
  for (const [premise, clauses] of branches) {
    for (const clause of clauses) {
      const isUnchanged = isTruth(premise, true) || sets.every((set) => set.has(clause));
      const guarded = isUnchanged
        ? [clause]
        : clauseOf(clause.tag, and(...clause.premises, premise), clause.goal, walk);
      for (const result of guarded) {
        const byGoal = entryOf(byTag, result.tag, () => new Map());
        entryOf(byGoal, print(result.goal), () => new Map()).set(
          result.premises.map(print).join(";"),
          result,
        );
      }
    }
  }
  return [...byTag].flatMap(([tag, byGoal]) => {
    const clauses = [...byGoal.values()].flatMap((group) => fewOf([...group.values()]));
    const isHopeless = clauses.some(({ premises, goal }) => premises.length === 0 && isTruth(goal, false));
    return isHopeless || clauses.length > MOST_CLAUSES_PER_TAG
      ? [{ tag, premises: [], goal: FALSE }]
      : clauses;
  });
}

function fewOf<Tag>(clauses: Clause<Tag>[]): Clause<Tag>[] {
  if (clauses.length <= MOST_CLAUSES_PER_GOAL) return clauses;
  const isCommon = (premise: Condition): boolean =>
    clauses.every(({ premises }) => premises.some((other) => print(other) === print(premise)));
  return [{ ...clauses[0]!, premises: clauses[0]!.premises.filter(isCommon) }];
}

function clausesOf<Tag>(demands: readonly Demand<Tag>[], walk: Walk<Tag>): Clause<Tag>[] {
  return demands.flatMap(({ tag, goal }) =>
    conjunctsOf(goal).flatMap((part) => clauseOf(tag, TRUE, part, walk)),
  );
}

/** No clause where it plainly holds. */
function clauseOf<Tag>(tag: Tag, premise: Condition, demanded: Condition, walk: Walk<Tag>): Clause<Tag>[] {
  if (isEvident(demanded, walk.types)) return [];
  const clauses = tryClosedForm(() => {
    const premises = conjoin([], conjunctsOf(normalCondition(premise)));
    const goal = normalCondition(demanded);
    return premises && !isEvident(goal, walk.types) ? [{ tag, premises, goal }] : [];
  });
  return clauses ?? [{ tag, premises: [], goal: FALSE }];
}

function discharge<Tag>(clauses: readonly Clause<Tag>[], assumption: Condition, walk: Walk<Tag>): void {
  for (const { tag, premises, goal } of clauses) {
    const fresh = [...variablesOf(goal, ...premises)].filter(
      (name) => !walk.variables.has(name) && walk.types.has(name),
    );
    const variables =
      fresh.length === 0
        ? walk.variables
        : new Map([...walk.variables, ...fresh.map((name) => [name, walk.types.get(name)!] as const)]);
    walk.claims.push({ tag, claim: { variables, assumption: and(assumption, ...premises), goal } });
  }
}

function isPossible<Tag>(probability: Expression, walk: Walk<Tag>): Condition {
  const isPlain = !constantOf(probability) && isStrictProbability(probability, walk.variables);
  return isPlain ? TRUE : compare(probability, ">", ZERO);
}

function freshVariable<Tag>(name: string, type: VariableType, { types }: Walk<Tag>): Expression {
  let count = 1;
  while (types.has(`${name}'${count}`)) count++;
  types.set(`${name}'${count}`, type);
  return variable(`${name}'${count}`);
}
