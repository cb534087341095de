/**
 * The one expression type. Nodes are immutable plain data and may be shared. Build them with the
 * functions here and in condition.ts, which fold constants and never change where a value is defined.
 */
import { concatenated } from "./collections";
import type { Condition } from "./condition";
import { exactPower } from "./exact-power";
import { FUNCTIONS, type FunctionName } from "./functions/table";
import * as Q from "./rational";

export type { FunctionName };

export type Expression =
  | { readonly kind: "number"; readonly value: Q.Rational }
  | { readonly kind: "pi" }
  | { readonly kind: "variable"; readonly name: string }
  | { readonly kind: "sum"; readonly terms: readonly Expression[] }
  /** A number, if there is one, is the first factor. */
  | { readonly kind: "product"; readonly factors: readonly Expression[] }
  | { readonly kind: "quotient"; readonly dividend: Expression; readonly divisor: Expression }
  /** Of floored division: it has the sign of the divisor. */
  | { readonly kind: "remainder"; readonly dividend: Expression; readonly divisor: Expression }
  /** Defined for a positive base, for 0 with an exponent >= 0, and for a negative base with an integer exponent. */
  | { readonly kind: "power"; readonly base: Expression; readonly exponent: Expression }
  | { readonly kind: "call"; readonly name: FunctionName; readonly operands: readonly Expression[] }
  | Series
  /** 1 where the condition holds. Elsewhere it makes its whole term 0, even if the rest is undefined. */
  | { readonly kind: "bracket"; readonly condition: Condition };

/** Over the integers from `low` to `high`. It has a value where its ends and all of its terms have. Build it in series.ts. */
export interface Series {
  readonly kind: "series";
  readonly operator: "sum" | "prod";
  readonly index: string;
  readonly low: Expression;
  readonly high: Expression;
  readonly term: Expression;
  /** The other variables of the term. */
  readonly free: readonly Expression[];
}

/** A longer power stays one. This is just under the 10,000 digits that a numeral may have. */
const LONGEST_FOLDED_BITS = 33_200;

export const ZERO: Expression = number(Q.ZERO);
export const ONE: Expression = number(Q.ONE);
export const PI: Expression = { kind: "pi" };
const MINUS_ONE = number(-1);

/** A fraction or an integer. */
export function number(value: Q.Rational | bigint | number): Expression {
  return { kind: "number", value: typeof value === "object" ? value : Q.of(value) };
}

export function variable(name: string): Expression {
  return { kind: "variable", name };
}

/** Keeps the order of its terms; the numbers merge at the place of the first. */
export function sum(operands: readonly Expression[]): Expression {
  const terms: Expression[] = [];
  let constant = Q.ZERO;
  let place = -1;
  const parts = flattened(operands, "sum", termsOf);
  for (let index = 0; index < parts.length; index++) {
    const term = parts[index]!;
    const value = constantOf(term);
    if (!value) {
      terms.push(term);
      continue;
    }
    if (Q.isZero(constant)) place = terms.length;
    constant = Q.add(constant, value);
  }
  if (!Q.isZero(constant)) terms.splice(place, 0, number(constant));
  return terms.length > 1 ? { kind: "sum", terms } : (terms[0] ?? ZERO);
}

export function product(operands: readonly Expression[]): Expression {
  const factors: Expression[] = [];
  let coefficient = Q.ONE;
  const parts = flattened(operands, "product", factorsOf);
  for (let index = 0; index < parts.length; index++) {
    const factor = parts[index]!;
    if (isFalseBracket(factor)) return factor;
    if (factor.kind === "number") coefficient = Q.multiply(coefficient, factor.value);
    else factors.push(factor);
  }
  if (Q.isZero(coefficient) && factors.every(isTotal)) return ZERO;
  if (!Q.equals(coefficient, Q.ONE)) factors.unshift(number(coefficient));
  return factors.length > 1 ? { kind: "product", factors } : (factors[0] ?? ONE);
}

export function add(...terms: Expression[]): Expression {
  return sum(terms);
}

export function multiply(...factors: Expression[]): Expression {
  return product(factors);
}

export function negate(operand: Expression): Expression {
  return product([MINUS_ONE, operand]);
}

export function subtract(left: Expression, right: Expression): Expression {
  return sum([left, negate(right)]);
}

export function divide(dividend: Expression, divisor: Expression): Expression {
  if (isFalseBracket(dividend)) return dividend;
  const value = constantOf(divisor);
  if (value && !Q.isZero(value)) return product([number(Q.reciprocal(value)), dividend]);
  return { kind: "quotient", dividend, divisor };
}

export function remainder(dividend: Expression, divisor: Expression): Expression {
  const [top, bottom] = [constantOf(dividend), constantOf(divisor)];
  if (top && bottom && !Q.isZero(bottom)) return number(Q.remainder(top, bottom));
  return { kind: "remainder", dividend, divisor };
}

export function power(base: Expression, exponent: Expression | number): Expression {
  if (exponent === 1 && base.kind === "variable") return base;
  const raisedTo = typeof exponent === "number" ? number(exponent) : exponent;
  const baseValue = constantOf(base);
  const exponentValue = constantOf(raisedTo);
  const value = baseValue && exponentValue && exactPower(baseValue, exponentValue, LONGEST_FOLDED_BITS);
  if (typeof value === "object") return number(value);
  if (exponentValue && Q.equals(exponentValue, Q.ONE)) return base;
  if (baseValue && Q.equals(baseValue, Q.ONE) && isTotal(raisedTo)) return ONE;
  if (exponentValue && Q.isZero(exponentValue) && isTotal(base)) return ONE;
  return { kind: "power", base, exponent: raisedTo };
}

export function call(name: FunctionName, operands: readonly Expression[]): Expression {
  const values = operands.map(constantOf);
  const value = values.every((known) => known !== undefined) && FUNCTIONS[name].exact(...values);
  if (typeof value === "object") return number(value);
  return (
    ((name === "sin" || name === "cos") && atQuarterTurn(name, operands[0]!)) || {
      kind: "call",
      name,
      operands,
    }
  );
}

/** The value at a multiple of pi / 2. */
function atQuarterTurn(name: "sin" | "cos", angle: Expression): Expression | undefined {
  const [first, second, ...others] = factorsOf(angle);
  const halfTurns =
    (second ?? first!).kind === "pi" && others.length === 0 && (second ? constantOf(first!) : Q.ONE);
  const quarters = halfTurns && Q.add(Q.add(halfTurns, halfTurns), name === "cos" ? Q.ONE : Q.ZERO);
  if (!quarters || !Q.isInteger(quarters)) return undefined;
  return number([0, 1, 0, -1][Number(Q.remainder(quarters, Q.of(4)).numerator)]!);
}

/** A false bracket stays a bracket, because unlike the number 0 it cancels an undefined factor. */
export function bracket(condition: Condition): Expression {
  return condition.kind === "truth" && condition.value ? ONE : { kind: "bracket", condition };
}

/** The same value, as a factor whose brackets do not guard the other factors: `([x > 0] * y)^1`. */
export function sealed(expression: Expression): Expression {
  if (isFalseBracket(expression)) return ZERO;
  return isGuarded(expression) ? { kind: "power", base: expression, exponent: ONE } : expression;
}

/** The value of an expression that has folded to a rational constant. */
export function constantOf(expression: Expression): Q.Rational | undefined {
  if (expression.kind === "number") return expression.value;
  return isFalseBracket(expression) ? Q.ZERO : undefined;
}

export function termsOf(expression: Expression): readonly Expression[] {
  return expression.kind === "sum" ? expression.terms : [expression];
}

export function factorsOf(expression: Expression): readonly Expression[] {
  return expression.kind === "product" ? expression.factors : [expression];
}

/** The conditions of the brackets that make the whole of this term 0 where one of them fails. */
export function guardsOf(expression: Expression): Condition[] {
  return guardingBracketsOf(expression).map(({ condition }) => condition);
}

export function guardingBracketsOf(expression: Expression): Extract<Expression, { kind: "bracket" }>[] {
  if (expression.kind === "bracket") return [expression];
  if (expression.kind === "product" && isGuarded(expression))
    return concatenated(expression.factors, guardingBracketsOf);
  return expression.kind === "quotient" ? guardingBracketsOf(expression.dividend) : [];
}

/** Whether it has any guards. */
export function isGuarded(expression: Expression): boolean {
  if (expression.kind === "product") return expression.factors.some(isGuarded);
  return expression.kind === "quotient" ? isGuarded(expression.dividend) : expression.kind === "bracket";
}

/** The value of a term where its guards hold. */
export function withoutGuards(term: Expression): Expression {
  if (term.kind === "product") return product(term.factors.map(withoutGuards));
  if (term.kind === "quotient") return { ...term, dividend: withoutGuards(term.dividend) };
  return term.kind === "bracket" ? ONE : term;
}

/** The exponent of a power, where it is a literal natural number that a double holds exactly. */
export function naturalExponent(exponent: Expression): number | undefined {
  const value = constantOf(exponent);
  const times = value && Q.isInteger(value) ? Number(value.numerator) : -1;
  return times >= 0 && Number.isSafeInteger(times) ? times : undefined;
}

/** Whether a power with this constant exponent is short enough to multiply out. That of a number would have folded. */
export function isExpandable(base: Expression, exponent: number): boolean {
  return base.kind !== "number" && Math.abs(exponent) <= (base.kind === "variable" ? 10_000 : 400);
}

/** Whether the form of an expression alone shows that it is defined everywhere. */
export function isTotal(expression: Expression): boolean {
  switch (expression.kind) {
    case "sum":
      return expression.terms.every(isTotal);
    case "product":
      return expression.factors.every(isTotal);
    case "quotient":
    case "remainder":
      return constantSign(expression.divisor) !== 0 && isTotal(expression.dividend);
    case "power":
      if (constantSign(expression.base) > 0) return isTotal(expression.exponent);
      if (constantSign(expression.base) < 0) return constantOf(expression.exponent)?.denominator === 1n;
      return naturalExponent(expression.exponent) !== undefined && isTotal(expression.base);
    case "call":
      return !FUNCTIONS[expression.name].domain && expression.operands.every(isTotal);
    case "series":
      return [expression.low, expression.high, expression.term].every(isTotal);
    default:
      return true;
  }
}

function flattened(
  operands: readonly Expression[],
  kind: Expression["kind"],
  partsOf: (operand: Expression) => readonly Expression[],
): readonly Expression[] {
  for (let index = 0; index < operands.length; index++)
    if (operands[index]!.kind === kind) return concatenated(operands, partsOf);
  return operands;
}

/** The sign of a literal constant, and 0 for anything else. */
function constantSign(expression: Expression): number {
  return expression.kind === "pi" ? 1 : Q.sign(constantOf(expression) ?? Q.ZERO);
}

function isFalseBracket(expression: Expression): boolean {
  return (
    expression.kind === "bracket" && expression.condition.kind === "truth" && !expression.condition.value
  );
}
