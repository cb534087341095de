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
import { ONE, variable, ZERO, type Expression } from "../algebra/expression";
import * as Q from "../algebra/rational";
import { childrenOf, type Node } from "../algebra/traverse";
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
  readonly sort: "Real";
  /** Exactly one guard holds at each point. */
  readonly cases: readonly Case<Expression>[];
}

interface Case<T> {
  readonly guard: Condition;
  readonly value: T;
}

/** A Boolean constant becomes a real that is 1 or 0. At any other value, it neither holds nor fails. */
export function constant(name: string, sort: Sort): Value {
  const value = variable(name);
  if (sort === "Real") return quantity(value);
  return { sort, holds: compare(value, "==", ONE), fails: compare(value, "==", ZERO) };
}

export function quantity(value: Expression): Quantity {
  return { sort: "Real", cases: [{ guard: TRUE, value }] };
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
  return { sort: "Real", cases: cases.filter(({ guard }) => !isTruth(guard, false)) };
}

export function calculate(
  operands: readonly Quantity[],
  operation: (values: Expression[]) => Expression,
): Quantity {
  const cases = combinations(operands).map(({ guard, value }) => ({ guard, value: operation(value) }));
  for (const part of cases.flatMap(({ value }) => [value, ...childrenOf(value)])) {
    if (part.kind === "number") enforceLimit("digits", Q.size(part.value) * Math.log10(2));
  }
  return { sort: "Real", cases };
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

function rootsOf(value: Value): Node[] {
  return value.sort === "Bool" ? [value.holds] : value.cases.flatMap(({ guard, value }) => [guard, value]);
}

const ITE_ADVICE = "Each ite of sort Real splits the comparison that it stands in.";

function combinations(operands: readonly Quantity[]): Case<Expression[]>[] {
  enforceSize(operands);
  const total = operands.reduce((amount, { cases }) => amount * cases.length, 1);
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
