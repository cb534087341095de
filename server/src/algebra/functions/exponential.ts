import { compare, or } from "../condition";
import { exactPower } from "../exact-power";
import * as E from "../expression";
import * as I from "../interval";
import * as F from "../interval-functions";
import * as Q from "../rational";
import { exactOnlyAt, type BuiltIn } from "./built-in";

const exp: BuiltIn = {
  parameters: ["x"],
  description: "e to the power x.",
  kind: "transcendental",
  exact: exactOnlyAt(Q.ZERO, Q.ONE),
  double: Math.exp,
  range: F.exp,
  invert: (result) => [F.log(result)],
  slopes: (result) => [result],
  derivative: (x) => [E.call("exp", [x])],
  precise: "exp",
  facts: (value, x) => [
    compare(value, ">", E.ZERO),
    compare(value, ">=", E.add(E.ONE, x)),
    or(compare(x, "<", E.ZERO), compare(value, ">=", E.add(E.ONE, x, E.divide(E.power(x, 2), E.number(2))))),
    compare(E.multiply(value, E.subtract(E.ONE, x)), "<=", E.ONE),
  ],
  series: {
    centre: 0,
    radius: 1,
    leading: (t) => E.add(E.ONE, t),
    power: 2,
    factor: [Q.of(1, 3), Q.of(3, 4)],
  },
  isPositive: true,
  isIncreasing: true,
  growth: "finite",
};

const log: BuiltIn = {
  parameters: ["x"],
  description: "The natural logarithm, defined for x > 0.",
  kind: "transcendental",
  domain: (x) => compare(x, ">", E.ZERO),
  isDefinedOn: (x) => x.low > 0,
  exact: (x) => (Q.sign(x) <= 0 ? "undefined" : Q.equals(x, Q.ONE) ? Q.ZERO : "inexact"),
  double: (x) => (x > 0 ? Math.log(x) : NaN),
  range: F.log,
  invert: (result) => [F.exp(result)],
  slopes: (_, x) => [I.divide(I.ONE, x)],
  derivative: (x) => [E.divide(E.ONE, x)],
  precise: "ln",
  facts: (value, x) => [
    compare(value, "<=", E.subtract(x, E.ONE)),
    compare(E.multiply(value, x), ">=", E.subtract(x, E.ONE)),
  ],
  series: { centre: 1, radius: 1 / 2, leading: (t) => t, power: 2, factor: [Q.of(-4, 5), Q.of(-1, 3)] },
  isIncreasing: true,
  growth: "logarithmic",
};

const sqrt: BuiltIn = {
  parameters: ["x"],
  description: "The square root, defined for x >= 0.",
  kind: "algebraic",
  latex: ([x]) => `\\sqrt{${x}}`,
  domain: (x) => compare(x, ">=", E.ZERO),
  isDefinedOn: (x) => x.low >= 0,
  exact: (x) => exactPower(x, Q.of(1, 2)),
  double: Math.sqrt,
  range: (x) => F.root(x, 2),
  invert: (result) => [I.integerPower(result, 2)],
  slopes: (result) => [result.high > 0 ? I.divide(I.of(1 / 2), result) : I.REALS],
  derivative: (x) => [E.divide(E.number(Q.of(1, 2)), E.call("sqrt", [x]))],
  precise: "sqrt",
  facts: (value, x) => [compare(value, ">=", E.ZERO), compare(E.power(value, 2), "==", x)],
  square: (x) => x,
  isIncreasing: true,
  growth: "linear",
};

export const EXPONENTIAL = { exp, log, sqrt };
