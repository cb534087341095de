/** The functions of the core theory and of arithmetic, with the solvers' usual extensions. */
import { compare, type Relation } from "../algebra/condition";
import {
  bracket,
  number,
  remainder,
  ZERO,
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
import { ScriptError, sketch, type SExpression } from "./s-expression";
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
  "exp",
  "log",
  "sqrt",
  "sinh",
  "cosh",
  "tanh",
  "erf",
];
const INVERSES = ["sin", "cos", "tan"] as const;
const ORDERS: readonly Relation[] = ["<", "<=", ">", ">="];

export const OPERATORS: ReadonlyMap<string, Operator> = new Map<string, Operator>([
  ["not", logical(1, 1, ([operand]) => negation(operand!))],
  ["and", logical(0, Infinity, conjunction)],
  ["or", logical(0, Infinity, disjunction)],
  ["=>", logical(2, Infinity, implication)],
  ["implies", logical(2, Infinity, implication)],
  ["iff", relational(neighbours, equality)],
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
  [
    "/",
    arithmetic(
      2,
      Infinity,
      (values) => values.reduce((dividend, divisor) => divide(dividend, divisor)),
      "Real",
    ),
  ],
  ["div", onIntegers(Infinity, (values) => values.reduce(euclideanQuotient))],
  ["mod", onIntegers(2, ([dividend, divisor]) => remainder(dividend!, call("abs", [divisor!])))],
  ["abs", arithmetic(1, 1, (values) => call("abs", values))],
  ["~", arithmetic(1, 1, ([value]) => negate(value!))],
  ["^", { least: 2, most: 2, apply: raise }],
  ["pow", { least: 2, most: 2, apply: raise }],
  ["min", arithmetic(2, Infinity, (values) => call("min", values))],
  ["max", arithmetic(2, Infinity, (values) => call("max", values))],
  ["to_real", unary((value) => value)],
  ["to_int", arithmetic(1, 1, (values) => call("floor", values), "Int")],
  ["is_int", { least: 1, most: 1, apply: ([operand]) => isMultiple(ofSort(operand!, "Real"), ONE) }],
  ...["a", "arc"].flatMap((prefix): [string, Operator][] => [
    ...INVERSES.map((name): [string, Operator] => [
      prefix + name,
      unary((value) => call(`a${name}`, [value])),
    ]),
    [`${prefix}tan2`, arithmetic(2, 2, (values) => call("atan2", values), "Real")],
  ]),
  ...UNARY_FUNCTIONS.map((name): [string, Operator] => [name, unary((value) => call(name, [value]))]),
  ["ln", unary((value) => call("log", [value]))],
  ["sec", unary((value) => divide(ONE, call("cos", [value])))],
  ["csc", unary((value) => divide(ONE, call("sin", [value])))],
  ["cot", unary((value) => divide(call("cos", [value]), call("sin", [value])))],
]);

export type ValueOf<S extends Sort> = S extends "Bool" ? Proposition : Quantity;

/** An integer may stand for a real. */
export function ofSort<S extends Sort>({ term, value }: Operand, sort: S): ValueOf<S> {
  if (value.sort === sort || (value.sort === "Int" && sort === "Real")) return value as ValueOf<S>;
  throw new ScriptError(
    term,
    "type",
    `Expected a term of sort ${sort}, but this one is of sort ${value.sort}.`,
  );
}

function logical(least: number, most: number, connect: (parts: Proposition[]) => Proposition): Operator {
  return { least, most, apply: (operands) => connect(operands.map((operand) => ofSort(operand, "Bool"))) };
}

function arithmetic(
  least: number,
  most: number,
  operation: (values: Expression[]) => Expression,
  sort?: Quantity["sort"],
): Operator {
  return {
    least,
    most,
    apply: (operands) =>
      calculate(
        operands.map((operand) => ofSort(operand, "Real")),
        operation,
        sort,
      ),
  };
}

function onIntegers(most: number, operation: (values: Expression[]) => Expression): Operator {
  return {
    least: 2,
    most,
    apply: (operands) =>
      calculate(
        operands.map((operand) => ofSort(operand, "Int")),
        operation,
      ),
  };
}

/** SMT-LIB's remainder is never negative. */
function euclideanQuotient(dividend: Expression, divisor: Expression): Expression {
  const size = call("abs", [divisor]);
  const sign = constantOf(divisor)
    ? divide(divisor, size)
    : subtract(product([number(2), bracket(compare(divisor, ">", ZERO))]), ONE);
  return product([sign, call("floor", [divide(dividend, size)])]);
}

/** `(_ divisible n)`. */
export function divisibleBy(divisor: bigint): Operator {
  return { least: 1, most: 1, apply: ([operand]) => isMultiple(ofSort(operand!, "Int"), number(divisor)) };
}

function isMultiple(value: Quantity, divisor: Expression): Proposition {
  return comparison(
    calculate([value], ([own]) => remainder(own!, divisor)),
    "==",
    quantity(ZERO),
  );
}

function unary(operation: (value: Expression) => Expression): Operator {
  return arithmetic(1, 1, ([value]) => operation(value!), "Real");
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
  if (left.value.sort !== "Bool") return comparison(left.value, "==", ofSort(right, "Real"));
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
    /^\d+$/.test(sketch(operands[1]!.term)) ? undefined : "Real",
  );
}
