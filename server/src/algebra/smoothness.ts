/** Where an expression is continuous, or continuously differentiable, in some of its variables. */
import { all, compare, or, TRUE, type Condition } from "./condition";
import { definedWhere } from "./definedness";
import { constantOf, multiply, sum, naturalExponent, ONE, power, ZERO, type Expression } from "./expression";
import { derivativeOf } from "./derivative";
import { FUNCTIONS } from "./functions/table";
import { mentions, mentionsAny } from "./queries";
import * as Q from "./rational";
import { childrenOf } from "./traverse";

/**
 * At a point where this holds, the expression has a value and is continuous on its domain. Nothing, if its form has
 * a step, as a bracket, `%` or `floor` has.
 */
export function continuousWhere(expression: Expression, moving: ReadonlySet<string>): Condition | undefined {
  const conditions = conditionsOf(expression, moving, false);
  return conditions && all([definedWhere(expression), ...conditions]);
}

/** Around a point where this holds, the expression is continuously differentiable. Nothing, if its form has a corner. */
export function smoothWhere(expression: Expression, moving: ReadonlySet<string>): Condition | undefined {
  const conditions = conditionsOf(expression, moving, true);
  return conditions && all([definedWhere(expression), ...conditions]);
}

/** The rate of change along a field, where the expression is smooth. A variable with no equation stands still. */
export function lieDerivative(
  expression: Expression,
  field: ReadonlyMap<string, Expression>,
): Expression | undefined {
  const terms = [...field]
    .filter(([name]) => mentions(expression, name))
    .map(([name, rate]) => {
      const slope = derivativeOf(expression, name);
      return slope && multiply(slope, rate);
    });
  return terms.every((term) => term !== undefined) ? sum(terms) : undefined;
}

function conditionsOf(
  term: Expression,
  moving: ReadonlySet<string>,
  isSmooth: boolean,
): Condition[] | undefined {
  if (!mentionsAny(term, moving)) return [];
  const own = ownCondition(term, isSmooth);
  if (!own) return undefined;
  const inner = (childrenOf(term) as Expression[]).map((operand) => conditionsOf(operand, moving, isSmooth));
  return inner.every((part) => part !== undefined) ? [own, ...inner.flat()] : undefined;
}

/** What the outermost operation needs beyond having a value. */
function ownCondition(term: Expression, isSmooth: boolean): Condition | undefined {
  if (["variable", "sum", "product", "quotient"].includes(term.kind)) return TRUE;
  if (term.kind === "power") {
    const exponent = constantOf(term.exponent);
    const isPlain =
      naturalExponent(term.exponent) !== undefined || (exponent && (!isSmooth || Q.isInteger(exponent)));
    return isPlain ? TRUE : compare(term.base, ">", ZERO);
  }
  if (term.kind !== "call") return undefined;
  const [first, second] = term.operands as [Expression, Expression];
  const name: string = term.name;
  if (SMOOTH_ON_DOMAIN.includes(name)) return TRUE;
  if (name === "atan2") return or(compare(second, ">", ZERO), compare(first, "!=", ZERO));
  if (!CONTINUOUS_ON_DOMAIN.includes(name)) return undefined;
  if (!isSmooth) return TRUE;
  if (FUNCTIONS[term.name].kind === "piecewise") return undefined;
  return name === "sqrt" ? compare(first, ">", ZERO) : compare(power(first, 2), "<", ONE);
}

/** A function that is in neither list counts as having steps. */
const SMOOTH_ON_DOMAIN = ["sin", "cos", "tan", "exp", "log", "atan", "sinh", "cosh", "tanh", "erf"];
const CONTINUOUS_ON_DOMAIN = ["sqrt", "asin", "acos", "abs", "min", "max"];
