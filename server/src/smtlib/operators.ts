/** The functions of the core theory and of real arithmetic, with the solvers' usual extensions. */
import type { Relation } from "../algebra/condition";
import {
  call,
  constantOf,
  divide,
  factorsOf,
  naturalExponent,
  negate,
  ONE,
  PI,
  power,
  product,
  subtract,
  sum,
  type Expression,
  type FunctionName,
} from "../algebra/expression";
import { print } from "../algebra/print";
import * as Q from "../algebra/rational";
import { enforceLimit } from "../core/limits";
import { ScriptError, type SExpression } from "./s-expression";
import {
  calculate,
  chooseProposition,
  chooseQuantity,
  comparison,
  conjunction,
  disjunction,
  negation,
  quantity,
  truthValue,
  type Proposition,
  type Quantity,
  type Sort,
  type Value,
} from "./value";

export interface Operand {
  readonly term: SExpression;
  readonly value: Value;
}

export interface Operator {
  /** How many operands it takes. */
  readonly least: number;
  readonly most: number;
  readonly apply: (operands: readonly Operand[]) => Value;
}

export const CONSTANTS: ReadonlyMap<string, Value> = new Map<string, Value>([
  ["true", truthValue(true)],
  ["false", truthValue(false)],
  ["pi", quantity(PI)],
  ["real.pi", quantity(PI)],
]);

const UNARY_FUNCTIONS: readonly FunctionName[] = [
  "sin",
  "cos",
  "tan",
  "asin",
  "acos",
  "atan",
  "sinh",
  "cosh",
  "tanh",
  "exp",
  "log",
  "erf",
  "sqrt",
  "abs",
];
const ORDERS: readonly Relation[] = ["<", "<=", ">", ">="];

export const OPERATORS: ReadonlyMap<string, Operator> = new Map<string, Operator>([
  ["not", logical(1, 1, ([operand]) => negation(operand!))],
  ["and", logical(0, Infinity, conjunction)],
  ["or", logical(0, Infinity, disjunction)],
  ["=>", logical(2, Infinity, implication)],
  ["implies", logical(2, Infinity, implication)],
  ["xor", logical(2, Infinity, exclusiveOr)],
  ["=", relational(neighbours, equality)],
  ["distinct", relational(allPairs, (left, right) => negation(equality(left, right)))],
  ["ite", { least: 3, most: 3, apply: ([test, yes, no]) => choose(test!, yes!, no!) }],
  ...ORDERS.map((order): [string, Operator] => [
    order,
    relational(neighbours, (left, right) => comparison(ofSort(left, "Real"), order, ofSort(right, "Real"))),
  ]),
  ["+", arithmetic(1, Infinity, sum)],
  [
    "-",
    arithmetic(1, Infinity, ([first, ...rest]) =>
      rest.length > 0 ? subtract(first!, sum(rest)) : negate(first!),
    ),
  ],
  ["*", arithmetic(1, Infinity, productWithPowers)],
  ["/", arithmetic(2, Infinity, (values) => values.reduce((dividend, divisor) => divide(dividend, divisor)))],
  ["^", { least: 2, most: 2, apply: raise }],
  ["pow", { least: 2, most: 2, apply: raise }],
  ["min", arithmetic(2, Infinity, (values) => call("min", values))],
  ["max", arithmetic(2, Infinity, (values) => call("max", values))],
  ["to_real", unary((value) => value)],
  ["to_int", unary((value) => call("floor", [value]))],
  ...UNARY_FUNCTIONS.map((name): [string, Operator] => [name, unary((value) => call(name, [value]))]),
  ...(["sin", "cos", "tan"] as const).map((name): [string, Operator] => [
    `arc${name}`,
    unary((value) => call(`a${name}`, [value])),
  ]),
  ["ln", unary((value) => call("log", [value]))],
  ["sec", unary((value) => divide(ONE, call("cos", [value])))],
  ["csc", unary((value) => divide(ONE, call("sin", [value])))],
  ["cot", unary((value) => divide(call("cos", [value]), call("sin", [value])))],
]);

export function ofSort<S extends Sort>({ term, value }: Operand, sort: S): Extract<Value, { sort: S }> {
  if (value.sort === sort) return value as Extract<Value, { sort: S }>;
  throw new ScriptError(
    term,
    "type",
    `Expected a term of sort ${sort}, but this one is of sort ${value.sort}.`,
  );
}

function logical(least: number, most: number, connect: (parts: Proposition[]) => Proposition): Operator {
  return { least, most, apply: (operands) => connect(operands.map((operand) => ofSort(operand, "Bool"))) };
}

function arithmetic(least: number, most: number, operation: (values: Expression[]) => Expression): Operator {
  return {
    least,
    most,
    apply: (operands) =>
      calculate(
        operands.map((operand) => ofSort(operand, "Real")),
        operation,
      ),
  };
}

function unary(operation: (value: Expression) => Expression): Operator {
  return arithmetic(1, 1, ([value]) => operation(value!));
}

function relational(
  pairsOf: (operands: readonly Operand[]) => [Operand, Operand][],
  relate: (left: Operand, right: Operand) => Proposition,
): Operator {
  const apply = (operands: readonly Operand[]): Value =>
    conjunction(pairsOf(operands).map(([left, right]) => relate(left, right)));
  return { least: 2, most: Infinity, apply };
}

function neighbours(operands: readonly Operand[]): [Operand, Operand][] {
  return operands.slice(1).map((right, index) => [operands[index]!, right]);
}

function allPairs(operands: readonly Operand[]): [Operand, Operand][] {
  enforceLimit("expressionSize", 2 * operands.length ** 2);
  return operands.flatMap((right, index) =>
    operands.slice(0, index).map((left): [Operand, Operand] => [left, right]),
  );
}

function equality(left: Operand, right: Operand): Proposition {
  if (left.value.sort === "Real") return comparison(left.value, "==", ofSort(right, "Real"));
  return negation(exclusiveOr([left.value, ofSort(right, "Bool")]));
}

function implication(parts: readonly Proposition[]): Proposition {
  return disjunction([...parts.slice(0, -1).map(negation), parts.at(-1)!]);
}

/** It splits in halves, since each level writes both of its operands twice. */
function exclusiveOr(parts: readonly Proposition[]): Proposition {
  if (parts.length === 1) return parts[0]!;
  const middle = parts.length >> 1;
  const right = exclusiveOr(parts.slice(middle));
  return chooseProposition(exclusiveOr(parts.slice(0, middle)), negation(right), right);
}

function choose(test: Operand, yes: Operand, no: Operand): Value {
  const condition = ofSort(test, "Bool");
  return yes.value.sort === "Bool"
    ? chooseProposition(condition, yes.value, ofSort(no, "Bool"))
    : chooseQuantity(condition, yes.value, ofSort(no, "Real"));
}

/** SMT-LIB writes `x^2` as `(* x x)`, in which interval arithmetic would not see a square. */
function productWithPowers(operands: readonly Expression[]): Expression {
  const powers = new Map<string, { base: Expression; exponent: number }>();
  for (const factor of factorsOf(product(operands))) {
    const natural = factor.kind === "power" ? naturalExponent(factor.exponent) : undefined;
    const base = natural && factor.kind === "power" ? factor.base : factor;
    const exponent = (powers.get(print(base))?.exponent ?? 0) + (natural || 1);
    enforceLimit("exponent", exponent);
    powers.set(print(base), { base, exponent });
  }
  return product([...powers.values()].map(({ base, exponent }) => power(base, exponent)));
}

/** Solvers disagree on 0^0, which a constant exponent other than 0, or a positive base, keeps out. */
function raise(operands: readonly Operand[]): Quantity {
  return calculate(
    operands.map((operand) => ofSort(operand, "Real")),
    ([base, exponent]) => {
      const [baseValue, exponentValue] = [constantOf(base!), constantOf(exponent!)];
      if (exponentValue) enforceLimit("exponent", Math.abs(Q.toNumber(exponentValue)));
      if ((exponentValue && !Q.isZero(exponentValue)) || (baseValue && Q.sign(baseValue) > 0)) {
        return power(base!, exponent!);
      }
      const message =
        "Unsupported power: it needs a constant exponent other than 0, or a constant positive base.";
      throw new ScriptError(operands[1]!.term, "unsupported", message);
    },
  );
}
