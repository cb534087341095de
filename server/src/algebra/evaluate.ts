/** Exact evaluation at a rational point. */
import { signSatisfies, type Condition } from "./condition";
import { exactPower, LONGEST_POWER_BITS, type ExactValue } from "./exact-power";
import { guardsOf, isGuarded, type Expression, type Series } from "./expression";
import { FUNCTIONS } from "./functions/table";
import * as Q from "./rational";
import { indicesBetween } from "./series";

export type Valuation = ReadonlyMap<string, Q.Rational>;

export function evaluate(expression: Expression, point: Valuation): ExactValue {
  if (expression.kind === "number") return expression.value;
  if (expression.kind === "variable") return valueOf(expression.name, point);
  if (!isGuarded(expression)) return evaluateTerm(expression, point);
  let isGuardUndecided = false;
  for (const guard of guardsOf(expression)) {
    const outcome = holds(guard, point);
    if (outcome === false) return Q.ZERO;
    isGuardUndecided ||= outcome === undefined;
  }
  return isGuardUndecided ? "inexact" : evaluateTerm(expression, point);
}

/** The value where it is defined and rational. */
export function rationalValue(expression: Expression, point: Valuation): Q.Rational | undefined {
  const value = evaluate(expression, point);
  return typeof value === "object" ? value : undefined;
}

/** Whether a condition holds, or `undefined` where rational arithmetic cannot tell. */
export function holds(condition: Condition, point: Valuation): boolean | undefined {
  if (condition.kind === "truth") return condition.value;
  if (condition.kind === "comparison") {
    const left = evaluate(condition.left, point);
    const right = evaluate(condition.right, point);
    if (left === "undefined" || right === "undefined") return false;
    if (left === "inexact" || right === "inexact") return undefined;
    return signSatisfies(Q.compare(left, right), condition.relation);
  }
  const decisive = condition.kind === "or";
  let isUndecided = false;
  for (const operand of condition.operands) {
    const outcome = holds(operand, point);
    if (outcome === decisive) return decisive;
    isUndecided ||= outcome === undefined;
  }
  return isUndecided ? undefined : !decisive;
}

/** The value of a term whose guards all hold. */
function evaluateTerm(term: Expression, point: Valuation): ExactValue {
  switch (term.kind) {
    case "number":
    case "variable":
      return evaluate(term, point);
    case "pi":
      return "inexact";
    case "bracket":
      return Q.ONE;
    case "sum":
      return folded(term.terms, evaluate, Q.add, point);
    case "product":
      return folded(term.factors, evaluateTerm, Q.multiply, point);
    case "quotient":
      return combine([evaluateTerm(term.dividend, point), evaluate(term.divisor, point)], ([top, bottom]) =>
        Q.isZero(bottom!) ? "undefined" : Q.divide(top!, bottom!),
      );
    case "remainder":
      return combine([evaluate(term.dividend, point), evaluate(term.divisor, point)], ([top, bottom]) =>
        Q.isZero(bottom!) ? "undefined" : Q.remainder(top!, bottom!),
      );
    case "power":
      return combine([evaluate(term.base, point), evaluate(term.exponent, point)], ([base, exponent]) =>
        exactPower(base!, exponent!),
      );
    case "series":
      return combine([evaluate(term.low, point), evaluate(term.high, point)], ([low, high]) =>
        evaluateSeries(term, low!, high!, point),
      );
    case "call":
      return combine(
        term.operands.map((part) => evaluate(part, point)),
        (values) => FUNCTIONS[term.name].exact(...values),
      );
  }
}

const MOST_TERMS = 5000n;

function evaluateSeries(
  { operator, index, term }: Series,
  low: Q.Rational,
  high: Q.Rational,
  point: Valuation,
): ExactValue {
  const indices = indicesBetween(low, high, MOST_TERMS);
  if (!indices) return "inexact";
  const inner = new Map(point);
  let total = operator === "sum" ? Q.ZERO : Q.ONE;
  for (const own of indices) {
    const value = evaluate(term, inner.set(index, own));
    if (typeof value !== "object") return value;
    total = operator === "sum" ? Q.add(total, value) : Q.multiply(total, value);
    if (Q.size(total) > LONGEST_POWER_BITS) return "inexact";
  }
  return total;
}

function folded(
  parts: readonly Expression[],
  valueAt: typeof evaluate,
  operation: typeof Q.add,
  point: Valuation,
): ExactValue {
  let total = valueAt(parts[0]!, point);
  for (let index = 1; index < parts.length && total !== "undefined"; index++) {
    const value = valueAt(parts[index]!, point);
    total = typeof value !== "object" ? value : typeof total !== "object" ? total : operation(total, value);
  }
  return total;
}

function combine(operands: ExactValue[], operation: (values: Q.Rational[]) => ExactValue): ExactValue {
  if (operands.every((operand) => typeof operand === "object")) return operation(operands);
  return operands.includes("undefined") ? "undefined" : "inexact";
}

function valueOf(name: string, point: Valuation): Q.Rational {
  const value = point.get(name);
  if (!value) throw new Error(`no value for ${name}`);
  return value;
}
