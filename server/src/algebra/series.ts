/**
 * Sums and products over the integers between two ends. To every traversal a series is a function of its ends and of
 * the other variables of its term, so that none meets the index.
 */
import { all, and, any, compare, conjunctsOf, FALSE, or, type Comparison, type Condition } from "./condition";
import { expand, expressionOf, type Atoms } from "./expand";
import * as E from "./expression";
import type { Expression, Series } from "./expression";
import { rangeOf } from "./expression-range";
import * as P from "./polynomial";
import { print } from "./print";
import { mentions, namesIn } from "./queries";
import { satisfies } from "./range";
import * as Q from "./rational";
import { rewrite, substitute, variablesOf, type Node } from "./traverse";

/** So few terms between constant ends are written out. */
const MOST_WRITTEN_TERMS = 24n;

export function series(
  operator: Series["operator"],
  index: string,
  low: Expression,
  high: Expression,
  term: Expression,
): Expression {
  const indices = indicesBetween(E.constantOf(low), E.constantOf(high), MOST_WRITTEN_TERMS);
  if (indices) {
    const terms = indices.map((value) => substitute(term, new Map([[index, E.number(value)]])));
    return operator === "sum" ? E.sum(terms) : E.product(terms.map(E.sealed));
  }
  const free = [...namesIn(term)].filter((name) => name !== index).map(E.variable);
  return { kind: "series", operator, index, low, high, term, free };
}

/** The integers between two ends, if both are known and there are at most so many. */
export function indicesBetween(
  low: Q.Rational | undefined,
  high: Q.Rational | undefined,
  most: bigint,
): Q.Rational[] | undefined {
  if (!low || !high) return undefined;
  const count = Q.floor(high) - Q.ceil(low) + 1n;
  return count > most
    ? undefined
    : Array.from({ length: count < 0n ? 0 : Number(count) }, (_, step) => Q.of(Q.ceil(low) + BigInt(step)));
}

/** With other ends, and values for the other variables of the term. */
export function withOperands(node: Series, [low, high, ...values]: readonly Expression[]): Expression {
  const taken = variablesOf(low!, high!, ...values);
  const index = taken.has(node.index) ? freshIndex(taken) : node.index;
  const replaced = new Map(node.free.map((own, place) => [print(own), values[place]!]));
  return series(
    node.operator,
    index,
    low!,
    high!,
    substitute(node.term, replaced.set(node.index, E.variable(index))),
  );
}

/** A series with this name for its index, or another if that is taken. */
export function withIndexNamed(name: string, node: Expression): Expression {
  if (node.kind !== "series") return node;
  const index = mentions(node, name) ? freshIndex(namesIn(node)) : name;
  return { ...node, index, term: substitute(node.term, new Map([[node.index, E.variable(index)]])) };
}

export function freshIndex(taken: Pick<ReadonlySet<string>, "has">): string {
  for (let round = 0; ; round++) {
    const name = ["i", "j", "k"].map((letter) => `${letter}${round || ""}`).find((own) => !taken.has(own));
    if (name) return name;
  }
}

/** Wherever the ends have values, it holds just if the condition does for some index. */
export function forSomeIndex(range: Pick<Series, "index" | "low" | "high">, condition: Condition): Condition {
  const { index, low, high } = range;
  const anywhere = (): Record<string, never> => ({});
  const indices = { lower: rangeOf(low, anywhere).lower, upper: rangeOf(high, anywhere).upper };
  const settled = (node: Condition): Condition => {
    if (node.kind !== "comparison" || !mentions(node, index)) return node;
    const { left, relation, right } = node;
    const isIntegerTest =
      left.kind === "call" && left.name === "floor" && print(left.operands[0]!) === print(right);
    if (isIntegerTest && linearIn(right, index)?.slope.denominator === 1n)
      return substitute(node, new Map([[index, E.ZERO]]));
    const range = rangeOf(E.subtract(left, right), (name) => (name === index ? indices : {}));
    return satisfies(range, relation) === false ? FALSE : node;
  };
  return eliminated(range, rewrite(condition, { condition: settled }));
}

function eliminated(range: Pick<Series, "index" | "low" | "high">, condition: Condition): Condition {
  const { index, low, high } = range;
  if (condition.kind === "truth" && !condition.value) return FALSE;
  const parts = conjunctsOf(condition);
  const [varying, fixed] = [
    parts.filter((part) => mentions(part, index)),
    parts.filter((part) => !mentions(part, index)),
  ];
  const fork = varying.find(
    (part) => part.kind === "or" || (part.kind === "comparison" && part.relation === "!="),
  );
  if (fork && varying.length <= MOST_DISTRIBUTED) {
    const { operands } = (
      fork.kind === "comparison" ? or({ ...fork, relation: "<" }, { ...fork, relation: ">" }) : fork
    ) as { operands: readonly Condition[] };
    const others = parts.filter((part) => part !== fork);
    return any(operands.map((operand) => eliminated(range, and(operand, ...others))));
  }
  const ends = varying.map((part) => (part.kind === "comparison" ? endsOf(part, index) : undefined));
  if (!ends.every((own) => own !== undefined)) {
    return and(...fixed, compare(series("sum", index, low, high, E.bracket(all(varying))), ">", E.ZERO));
  }
  const lows = [E.call("ceil", [low]), ...ends.flatMap((own) => own.low ?? [])];
  const highs = [E.call("floor", [high]), ...ends.flatMap((own) => own.high ?? [])];
  return and(...fixed, ...lows.flatMap((first) => highs.map((last) => compare(first, "<=", last))));
}

const MOST_DISTRIBUTED = 4;

/** The least and the greatest integer that satisfy a linear comparison other than `!=`. */
function endsOf(
  { left, relation, right }: Comparison,
  index: string,
): { low?: Expression; high?: Expression } | undefined {
  const linear = relation === "!=" ? undefined : linearIn(E.subtract(left, right), index);
  if (!linear) return undefined;
  const root = E.multiply(E.number(Q.negate(Q.reciprocal(linear.slope))), linear.rest);
  const [floor, ceil] = [E.call("floor", [root]), E.call("ceil", [root])];
  if (relation === "==") return { low: ceil, high: floor };
  const isStrict = relation.length === 1;
  if ((relation[0] === ">") === Q.sign(linear.slope) > 0)
    return { low: isStrict ? E.add(floor, E.ONE) : ceil };
  return { high: isStrict ? E.subtract(ceil, E.ONE) : floor };
}

/** As a number times the index plus a rest without it, for an expression that is defined everywhere. */
function linearIn(
  expression: Expression,
  index: string,
): { slope: Q.Rational; rest: Expression } | undefined {
  const atoms: Atoms = new Map();
  const linear = E.isTotal(expression) ? P.linearIn(expand(expression, atoms), index) : undefined;
  const hidesIndex = [...atoms.values()].some((atom: Node) => mentions(atom, index));
  return linear && !hidesIndex ? { slope: linear.slope, rest: expressionOf(linear.rest, atoms) } : undefined;
}
