/** What interval methods need to know of each operation: its range, its inverse images and its slopes. */
import type { Expression, FunctionName } from "../../algebra/expression";
import { FUNCTION_NAMES, FUNCTIONS, rangeOfCall } from "../../algebra/functions/table";
import * as I from "../../algebra/interval";
import * as F from "../../algebra/interval-functions";

type Operands = readonly I.Interval[];

export interface Operation {
  /** Holds every value that the operation takes on the operands. */
  readonly range: (operands: Operands) => I.Interval;
  /** Whether it surely has a value at every choice of operands. Left out where it always has. */
  readonly isDefined?: (operands: Operands) => boolean;
  /** For each of the first operands, an interval that holds it wherever the value is defined and in `result`. */
  readonly invert?: (result: I.Interval, operands: Operands) => Operands;
  /**
   * Holds each partial derivative, or at a corner each one-sided one, given that the operation is defined
   * throughout. All the reals stand for a jump.
   */
  readonly slopes: (result: I.Interval, operands: Operands) => Operands;
}

export function operationOf(expression: Expression): Operation {
  const operation = OPERATIONS.get(expression.kind === "call" ? expression.name : expression.kind);
  if (!operation) throw new Error(`${expression.kind} is not an operation`);
  return operation;
}

const SUM: Operation = {
  range: (terms) => terms.reduce(I.add),
  invert: (result, terms) => allButEach(terms, I.add).map((rest) => I.subtract(result, rest)),
  slopes: (_, terms) => terms.map(() => I.ONE),
};

const PRODUCT: Operation = {
  range: (factors) => factors.reduce(I.multiply),
  invert: (result, factors) =>
    allButEach(factors, I.multiply).map((rest, index) => otherFactor(result, rest, factors[index]!)),
  slopes: (_, factors) => allButEach(factors, I.multiply),
};

const QUOTIENT: Operation = {
  range: ([dividend, divisor]) => I.divide(dividend!, divisor!),
  isDefined: ([, divisor]) => !I.contains(divisor!, 0),
  invert: (result, [dividend, divisor]) => [
    I.multiply(result, divisor!),
    otherFactor(dividend!, result, divisor!),
  ],
  slopes: (result, [, divisor]) => [I.divide(I.ONE, divisor!), I.negate(I.divide(result, divisor!))],
};

const REMAINDER: Operation = {
  range: ([dividend, divisor]) => F.remainder(dividend!, divisor!),
  isDefined: QUOTIENT.isDefined,
  slopes: () => [I.REALS, I.REALS],
};

const POWER: Operation = {
  range: ([base, exponent]) => F.power(base!, exponent!),
  isDefined: ([base, exponent]) =>
    (base!.low >= 0 || F.isInteger(exponent!)) && (exponent!.low >= 0 || !I.contains(base!, 0)),
  invert: (result, [base, exponent]) => invertPower(result, base!, exponent!),
  slopes: (result, [base, exponent]) => {
    if (base!.low <= 0 && !F.isInteger(exponent!)) return [I.REALS, I.REALS];
    const lowered = exponent!.low === 0 && exponent!.high === 0 ? I.ZERO : I.subtract(exponent!, I.ONE);
    const byExponent = base!.low > 0 ? I.multiply(result, F.log(base!)) : I.REALS;
    return [I.multiply(exponent!, F.power(base!, lowered)), byExponent];
  },
};

function operationOfCall(name: FunctionName): Operation {
  const { isDefinedOn, invert, slopes } = FUNCTIONS[name];
  return {
    range: (operands) => rangeOfCall(name, operands),
    isDefined: isDefinedOn && ((operands) => isDefinedOn(...operands)),
    invert: invert && ((result, operands) => invert(result, ...operands)),
    slopes: (result, operands) => slopes(result, ...operands),
  };
}

const OPERATIONS = new Map<string, Operation>([
  ["sum", SUM],
  ["product", PRODUCT],
  ["quotient", QUOTIENT],
  ["remainder", REMAINDER],
  ["power", POWER],
  ...FUNCTION_NAMES.map((name) => [name, operationOfCall(name)] as const),
]);

/** For each of two or more operands, all the others combined. */
function allButEach(operands: Operands, combine: (a: I.Interval, b: I.Interval) => I.Interval): Operands {
  const last = operands.length - 1;
  const others = operands.slice();
  others[1] = operands[0]!;
  for (let index = 2; index <= last; index++)
    others[index] = combine(others[index - 1]!, operands[index - 1]!);
  let after = operands[last]!;
  for (let index = last - 1; index > 0; index--) {
    others[index] = combine(others[index]!, after);
    after = combine(after, operands[index]!);
  }
  others[0] = after;
  return others;
}

/** The members of `within` that give a member of `product` when multiplied by one of `factor`. */
function otherFactor(product: I.Interval, factor: I.Interval, within: I.Interval): I.Interval {
  if (!I.contains(factor, 0)) return I.divide(product, factor);
  if (I.contains(product, 0)) return within;
  const part = (half: I.Interval): I.Interval => I.intersect(within, I.divide(product, half));
  return I.hull(part(I.of(factor.low, 0)), part(I.of(0, factor.high)));
}

function invertPower(result: I.Interval, base: I.Interval, exponent: I.Interval): Operands {
  if (F.isInteger(exponent)) {
    const degree = Math.abs(exponent.low);
    if (degree === 0) return [];
    const raised = exponent.low < 0 ? I.divide(I.ONE, result) : result;
    if (degree % 2 === 0) return [I.withEitherSign(F.root(raised, degree), base)];
    return [I.hull(F.root(raised, degree), I.negate(F.root(I.negate(raised), degree)))];
  }
  if (Math.ceil(exponent.low) > exponent.high) {
    return [F.power(I.intersect(result, I.NON_NEGATIVE), I.divide(I.ONE, exponent))];
  }
  return base.low > 0 ? [base, otherFactor(F.log(result), F.log(base), exponent)] : [];
}
