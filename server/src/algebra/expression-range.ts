/** The one analysis of signs and ranges by form: exact interval arithmetic over an expression. */
import { entryOf } from "./collections";
import { and, type Condition } from "./condition";
import { definedWhere } from "./definedness";
import { constantOf, naturalExponent, subtract, type Expression, type Series } from "./expression";
import { FUNCTIONS, rangeOfCall } from "./functions/table";
import * as I from "./interval";
import * as F from "./interval-functions";
import { rangeOfPower } from "./large-powers";
import * as R from "./range";
import * as Q from "./rational";
import { indicesBetween } from "./series";

/** Holds every value that the expression has where each variable is in its range. */
export function rangeOf(expression: Expression, rangeOfVariable: (name: string) => R.Range): R.Range {
  const known = new Map<Expression, R.Range>();
  const of = (part: Expression): R.Range =>
    part.kind === "variable" || part.kind === "number"
      ? compute(part)
      : entryOf(known, part, () => compute(part));
  const compute = (node: Expression): R.Range => {
    switch (node.kind) {
      case "number":
        return R.exactly(node.value);
      case "pi":
        return R.fromInterval(F.PI);
      case "variable":
        return rangeOfVariable(node.name);
      case "bracket":
        return { lower: R.closed(Q.ZERO), upper: R.closed(constantOf(node) ?? Q.ONE) };
      case "sum":
        return node.terms.map(of).reduce(R.add);
      case "product":
        return node.factors.map(of).reduce(R.multiply);
      case "quotient":
        return R.multiply(of(node.dividend), R.reciprocal(of(node.divisor)));
      case "remainder":
        return R.fromInterval(F.remainder(R.toInterval(of(node.dividend)), R.toInterval(of(node.divisor))));
      case "power":
        return rangeOfRaised(node, of(node.base), of(node.exponent));
      case "series":
        return rangeOfSeries(node, of(node.low), of(node.high), rangeOfVariable);
      case "call": {
        const range = R.fromInterval(rangeOfCall(node.name, node.operands.map(of).map(R.toInterval)));
        return FUNCTIONS[node.name].isPositive ? positive(range) : range;
      }
    }
  };
  return of(expression);
}

/** Whether a condition without variables holds, if ranges show that. */
export function truthOfConstants(condition: Condition): boolean | undefined {
  if (condition.kind === "truth") return condition.value;
  if (condition.kind !== "comparison") {
    const [outcomes, decisive] = [condition.operands.map(truthOfConstants), condition.kind === "or"];
    return outcomes.includes(decisive) ? decisive : outcomes.includes(undefined) ? undefined : !decisive;
  }
  const { left, relation, right } = condition;
  const outcome = R.satisfies(
    rangeOf(subtract(left, right), () => ({})),
    relation,
  );
  return outcome && truthOfConstants(and(definedWhere(left), definedWhere(right)));
}

function rangeOfRaised(
  power: Extract<Expression, { kind: "power" }>,
  base: R.Range,
  exponent: R.Range,
): R.Range {
  const [value, times] = [constantOf(power.base), constantOf(power.exponent)];
  if (value && !Q.isZero(value) && times && Q.isInteger(times)) {
    const size = Q.abs(value);
    const isAboveOne = Q.compare(size, Q.ONE) > 0;
    const large = rangeOfPower(isAboveOne ? size : Q.reciprocal(size), Q.abs(times).numerator);
    const range = isAboveOne === Q.sign(times) > 0 ? large : R.reciprocal(large);
    return Q.sign(value) < 0 && times.numerator % 2n !== 0n ? R.negate(range) : range;
  }
  const natural = naturalExponent(power.exponent);
  if (natural && natural <= HIGHEST_EXACT_POWER && R.isNonNegative(base))
    return R.naturalPower(base, natural);
  const range = R.fromInterval(F.power(R.toInterval(base), R.toInterval(exponent)));
  return R.extremeSigns(base)[0] > 0 ? positive(range) : range;
}

const HIGHEST_EXACT_POWER = 16;
const MOST_TERMS = 20_000n;

/** Term by term between constant ends, and else by the range of all terms. */
function rangeOfSeries(
  node: Series,
  low: R.Range,
  high: R.Range,
  rangeOfVariable: (name: string) => R.Range,
): R.Range {
  const termOn = (indices: R.Range): R.Range =>
    rangeOf(node.term, (name) => (name === node.index ? indices : rangeOfVariable(name)));
  const [combine, neutral] = node.operator === "sum" ? [I.add, I.ZERO] : [I.multiply, I.ONE];
  const indices =
    node.free.length === 0 && indicesBetween(constantOf(node.low), constantOf(node.high), MOST_TERMS);
  if (indices)
    return R.fromInterval(
      indices.map((own) => R.toInterval(termOn(R.exactly(own)))).reduce(combine, neutral),
    );
  const term = R.toInterval(termOn({ lower: low.lower, upper: high.upper }));
  if (node.operator === "sum") return R.fromInterval(I.multiply(term, I.NON_NEGATIVE));
  return R.fromInterval(term.low >= 0 ? I.of(term.low >= 1 ? 1 : 0, term.high <= 1 ? 1 : Infinity) : I.REALS);
}

function positive(range: R.Range): R.Range {
  return { lower: R.tighter(range.lower, R.POSITIVE.lower!, 1), upper: range.upper };
}
