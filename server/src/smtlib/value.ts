/** What an SMT-LIB term means, in the terms of the algebra, which has no `ite` and no negation. */
import {
  all,
  and,
  any,
  compare,
  FALSE,
  isTruth,
  NEGATED,
  not,
  or,
  TRUE,
  type Condition,
  type Relation,
} from "../algebra/condition";
import { undefinedWhere } from "../algebra/definedness";
import { bracket, isTotal, multiply, ONE, sum, variable, ZERO, type Expression } from "../algebra/expression";
import * as Q from "../algebra/rational";
import { childrenOf, rewrite, type Node } from "../algebra/traverse";
import { enforceLimit } from "../core/limits";

export type Sort = Value["sort"];
export type Value = Proposition | Quantity;

/** Both polarities are kept, since negating a split into cases would multiply its disjuncts. */
export interface Proposition {
  readonly sort: "Bool";
  readonly holds: Condition;
  readonly fails: Condition;
}

export interface Quantity {
  readonly sort: "Real" | "Int";
  /** Exactly one guard holds at each point. */
  readonly cases: readonly Case<Expression>[];
}

interface Case<T> {
  readonly guard: Condition;
  readonly value: T;
}

export const TYPES = { Bool: "bool", Int: "int", Real: "real" } as const;

/** A Boolean constant becomes a variable that is 1 or 0. */
export function constant(name: string, sort: Sort): Value {
  const value = variable(name);
  if (sort !== "Bool") return quantity(value, sort);
  return { sort, holds: compare(value, "==", ONE), fails: compare(value, "==", ZERO) };
}

export function quantity(value: Expression, sort: Quantity["sort"] = "Real"): Quantity {
  return { sort, cases: [{ guard: TRUE, value }] };
}

export function truthValue(value: boolean): Proposition {
  const holds = value ? TRUE : FALSE;
  return { sort: "Bool", holds, fails: not(holds) };
}

export function negation({ holds, fails }: Proposition): Proposition {
  return { sort: "Bool", holds: fails, fails: holds };
}

export function conjunction(parts: readonly Proposition[]): Proposition {
  enforceSize(parts);
  return {
    sort: "Bool",
    holds: all(parts.map(({ holds }) => holds)),
    fails: any(parts.map(({ fails }) => fails)),
  };
}

export function disjunction(parts: readonly Proposition[]): Proposition {
  return negation(conjunction(parts.map(negation)));
}

export function chooseProposition(test: Proposition, yes: Proposition, no: Proposition): Proposition {
  const side = (polarity: "holds" | "fails"): Condition =>
    or(and(test.holds, yes[polarity]), and(test.fails, no[polarity]));
  return { sort: "Bool", holds: side("holds"), fails: side("fails") };
}

export function chooseQuantity(test: Proposition, yes: Quantity, no: Quantity): Quantity {
  enforceLimit("disjuncts", yes.cases.length + no.cases.length, ITE_ADVICE);
  const under = (condition: Condition, { cases }: Quantity): Case<Expression>[] =>
    cases.map(({ guard, value }) => ({ guard: and(condition, guard), value }));
  const cases = [...under(test.holds, yes), ...under(test.fails, no)];
  const chosen = { sort: commonSort([yes, no]), cases: cases.filter(({ guard }) => !isTruth(guard, false)) };
  return chosen.cases.length > FEW_CASES ? merged(chosen) : chosen;
}

/** Integers count as reals where they meet one, as most solvers allow. */
function commonSort(operands: readonly Quantity[]): Quantity["sort"] {
  return operands.every(({ sort }) => sort === "Int") ? "Int" : "Real";
}

/** The learners do best with separate cases, whose number grows as a product. */
const FEW_CASES = 8;

/** One sum with a bracket for each case. A guard with an open value has to stay outside brackets. */
function merged(value: Quantity): Quantity {
  if (value.cases.length === 1 || value.cases.some(({ guard }) => possibly(guard) !== guard)) return value;
  return quantity(sum(value.cases.map(({ guard, value }) => multiply(bracket(guard), value))), value.sort);
}

/**
 * In SMT-LIB, `(/ 1 0)` and `(log 0)` have some value that the standard leaves open. In Pinvar they have none, and a
 * comparison with them fails. This condition holds wherever the given one does for some choice of such values.
 */
export function possibly(formula: Condition): Condition {
  return rewrite(formula, {
    condition: (part) =>
      part.kind !== "comparison" || (isTotal(part.left) && isTotal(part.right))
        ? part
        : or(part, undefinedWhere(part.left), undefinedWhere(part.right)),
  });
}

export function calculate(
  operands: readonly Quantity[],
  operation: (values: Expression[]) => Expression,
  sort = commonSort(operands),
): Quantity {
  const cases = combinations(operands).map(({ guard, value }) => ({ guard, value: operation(value) }));
  for (const part of cases.flatMap(({ value }) => [value, ...childrenOf(value)])) {
    if (part.kind === "number") enforceLimit("digits", Q.size(part.value) * Math.log10(2));
  }
  return { sort, cases };
}

export function comparison(left: Quantity, relation: Relation, right: Quantity): Proposition {
  const cases = combinations([left, right]);
  const where = (wanted: Relation): Condition =>
    any(cases.map(({ guard, value }) => and(guard, compare(value[0]!, wanted, value[1]!))));
  return { sort: "Bool", holds: where(relation), fails: where(NEGATED[relation]) };
}

/** Refuses values that sharing has made too large or too deep to write out. */
export function enforceSize(values: readonly Value[]): void {
  const { size, height } = extentOfAll(values.flatMap(rootsOf));
  enforceLimit("expressionSize", size);
  enforceLimit("scriptNesting", height);
}

export function breadthOf(value: Value): number {
  return rootsOf(value).reduce((breadth, root) => breadth + childrenOf(root).length, 0);
}

export function rootsOf(value: Value): Node[] {
  return value.sort === "Bool" ? [value.holds] : value.cases.flatMap(({ guard, value }) => [guard, value]);
}

const ITE_ADVICE = "Each ite whose condition divides splits the comparison that it stands in.";

function combinations(given: readonly Quantity[]): Case<Expression[]>[] {
  enforceSize(given);
  const casesOf = (some: readonly Quantity[]): number =>
    some.reduce((amount, { cases }) => amount * cases.length, 1);
  const operands = casesOf(given) > FEW_CASES ? given.map(merged) : given;
  const total = casesOf(operands);
  enforceLimit("disjuncts", total, ITE_ADVICE);
  return Array.from({ length: total }, (_, index) => {
    let rest = index;
    const chosen = operands.map(({ cases }) => {
      const choice = cases[rest % cases.length]!;
      rest = Math.floor(rest / cases.length);
      return choice;
    });
    return { guard: all(chosen.map(({ guard }) => guard)), value: chosen.map(({ value }) => value) };
  });
}

interface Extent {
  readonly size: number;
  readonly height: number;
}

const extents = new WeakMap<Node, Extent>();

function extentOfAll(nodes: readonly Node[]): Extent {
  let [size, height] = [1, 1];
  for (const node of nodes) {
    const extent = extents.get(node) ?? extentOfAll(childrenOf(node));
    extents.set(node, extent);
    size += extent.size;
    height = Math.max(height, extent.height + 1);
  }
  return { size, height };
}
