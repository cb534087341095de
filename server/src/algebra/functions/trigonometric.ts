import { and, compare, or } from "../condition";
import * as E from "../expression";
import * as I from "../interval";
import * as F from "../interval-functions";
import * as Q from "../rational";
import { exactOnlyAt, type BuiltIn } from "./built-in";

const sin: BuiltIn = {
  parameters: ["x"],
  description: "The sine of x, in radians.",
  kind: "transcendental",
  exact: exactOnlyAt(Q.ZERO, Q.ZERO),
  double: Math.sin,
  range: F.sin,
  slopes: (_, x) => [F.cos(x)],
  precise: "sin",
  facts: (value, x) => {
    const cubic = E.subtract(x, E.divide(E.power(x, 3), E.number(6)));
    return [
      compare(E.power(value, 2), "<=", E.ONE),
      or(compare(x, "<", E.ZERO), and(compare(value, "<=", x), compare(value, ">=", cubic))),
      or(compare(x, ">", E.ZERO), and(compare(value, ">=", x), compare(value, "<=", cubic))),
    ];
  },
  series: { centre: 0, radius: 1, leading: (t) => t, power: 3, factor: [Q.of(-1, 6), Q.of(-1, 7)] },
  isPeriodic: true,
  growth: "linear",
};

const cos: BuiltIn = {
  parameters: ["x"],
  description: "The cosine of x, in radians.",
  kind: "transcendental",
  exact: exactOnlyAt(Q.ZERO, Q.ONE),
  double: Math.cos,
  range: F.cos,
  slopes: (_, x) => [I.negate(F.sin(x))],
  precise: "cos",
  facts: (value, x) => [
    compare(E.power(value, 2), "<=", E.ONE),
    compare(value, ">=", E.subtract(E.ONE, E.divide(E.power(x, 2), E.number(2)))),
  ],
  square: (x) => E.subtract(E.ONE, E.power(E.call("sin", [x]), 2)),
  series: { centre: 0, radius: 1, leading: () => E.ONE, power: 2, factor: [Q.of(-1, 2), Q.of(-9, 20)] },
  isPeriodic: true,
  growth: "linear",
};

const tan: BuiltIn = {
  parameters: ["x"],
  description: "The tangent of x, in radians.",
  kind: "transcendental",
  domain: (x) => compare(E.call("cos", [x]), "!=", E.ZERO),
  isDefinedOn: (x) => !I.contains(F.cos(x), 0),
  exact: exactOnlyAt(Q.ZERO, Q.ZERO),
  double: Math.tan,
  range: F.tan,
  slopes: (result) => [I.add(I.ONE, I.integerPower(result, 2))],
  series: { centre: 0, radius: 1, leading: (t) => t, power: 3, factor: [Q.of(1, 3), Q.of(3, 5)] },
  isPeriodic: true,
};

export const TRIGONOMETRIC = { sin, cos, tan };
