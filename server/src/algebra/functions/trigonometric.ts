import { and, compare, or } from "../condition";
import * as E from "../expression";
import * as I from "../interval";
import * as F from "../interval-functions";
import * as Q from "../rational";
import { exactOnlyAt, liesBetween, type BuiltIn } from "./built-in";

const sin: BuiltIn = {
  parameters: ["x"],
  description: "The sine of x, in radians.",
  kind: "transcendental",
  exact: exactOnlyAt(Q.ZERO, Q.ZERO),
  double: Math.sin,
  range: F.sin,
  slopes: (_, x) => [F.cos(x)],
  derivative: (x) => [E.call("cos", [x])],
  precise: "sin",
  facts: (value, x) => [
    compare(E.power(value, 2), "<=", E.ONE),
    ...liesBetween(value, E.subtract(x, E.divide(E.power(x, 3), E.number(6))), x, x),
  ],
  series: { centre: 0, radius: 1, leading: (t) => t, power: 3, factor: [Q.of(-1, 6), Q.of(-1, 7)] },
  isPeriodic: true,
  growth: "linear",
  parity: "odd",
};

const cos: BuiltIn = {
  parameters: ["x"],
  description: "The cosine of x, in radians.",
  kind: "transcendental",
  exact: exactOnlyAt(Q.ZERO, Q.ONE),
  double: Math.cos,
  range: F.cos,
  slopes: (_, x) => [I.negate(F.sin(x))],
  derivative: (x) => [E.negate(E.call("sin", [x]))],
  precise: "cos",
  facts: (value, x) => [
    compare(E.power(value, 2), "<=", E.ONE),
    compare(value, ">=", E.subtract(E.ONE, E.divide(E.power(x, 2), E.number(2)))),
  ],
  square: (x) => E.subtract(E.ONE, E.power(E.call("sin", [x]), 2)),
  series: { centre: 0, radius: 1, leading: () => E.ONE, power: 2, factor: [Q.of(-1, 2), Q.of(-9, 20)] },
  isPeriodic: true,
  growth: "linear",
  parity: "even",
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
  derivative: (x) => [E.add(E.ONE, E.power(E.call("tan", [x]), 2))],
  series: { centre: 0, radius: 1, leading: (t) => t, power: 3, factor: [Q.of(1, 3), Q.of(3, 5)] },
  isPeriodic: true,
  parity: "odd",
};

/** The sign is that of its slope, and it is 0 at `root`. */
function inverseWave(
  name: "asin" | "acos",
  sign: 1 | -1,
  root: number,
): Omit<BuiltIn, "description" | "facts"> {
  return {
    parameters: ["x"],
    kind: "transcendental",
    latex: ([x], enclosed) => `\\arc${name.slice(1)}${enclosed("(", x!, ")")}`,
    domain: (x) => and(compare(x, ">=", E.number(-1)), compare(x, "<=", E.ONE)),
    isDefinedOn: (x) => I.magnitude(x) <= 1,
    exact: (x) => (Q.compare(Q.abs(x), Q.ONE) > 0 ? "undefined" : exactOnlyAt(Q.of(root), Q.ZERO)(x)),
    double: Math[name],
    range: (x) => {
      const inside = I.intersect(x, F.UNIT);
      const rising = (value: number): number => sign * Math[name](value);
      return I.isEmpty(inside) ? inside : I.multiply(I.of(sign), F.increasing(rising, inside, root));
    },
    slopes: (_, x) => {
      const cosine = F.root(I.subtract(I.ONE, I.integerPower(x, 2)), 2);
      return [cosine.high > 0 ? I.divide(I.of(sign), cosine) : I.REALS];
    },
    derivative: (x) => [E.divide(E.number(sign), E.call("sqrt", [E.subtract(E.ONE, E.power(x, 2))]))],
    precise: name,
    isIncreasing: sign > 0,
    growth: "linear",
  };
}

const asin: BuiltIn = {
  ...inverseWave("asin", 1, 0),
  description: "The angle from -pi/2 to pi/2 whose sine is x, defined for -1 <= x <= 1.",
  facts: (value, x) => liesBetween(value, x, E.multiply(E.number(Q.of(11, 7)), x), x),
  series: { centre: 0, radius: 1 / 2, leading: (t) => t, power: 3, factor: [Q.of(1, 6), Q.of(1, 5)] },
  parity: "odd",
};

const acos: BuiltIn = {
  ...inverseWave("acos", -1, 1),
  description: "The angle from 0 to pi whose cosine is x, defined for -1 <= x <= 1.",
  facts: (value, x) => [
    compare(value, ">=", E.subtract(E.ONE, x)),
    compare(value, "<=", E.number(Q.of(22, 7))),
  ],
};

const atan: BuiltIn = {
  parameters: ["x"],
  description: "The angle between -pi/2 and pi/2 whose tangent is x.",
  kind: "transcendental",
  latex: ([x], enclosed) => `\\arctan${enclosed("(", x!, ")")}`,
  exact: exactOnlyAt(Q.ZERO, Q.ZERO),
  double: Math.atan,
  range: (x) => F.increasing(Math.atan, x, 0),
  slopes: (_, x) => [I.divide(I.ONE, I.add(I.ONE, I.integerPower(x, 2)))],
  derivative: (x) => [E.divide(E.ONE, E.add(E.ONE, E.power(x, 2)))],
  precise: "atan",
  facts: (value, x) => [
    compare(E.power(value, 2), "<=", E.number(Q.of(121, 49))),
    ...liesBetween(value, E.ZERO, x, x),
  ],
  series: { centre: 0, radius: 1, leading: (t) => t, power: 3, factor: [Q.of(-1, 3), Q.of(-1, 5)] },
  isIncreasing: true,
  growth: "linear",
  parity: "odd",
};

const atan2: BuiltIn = {
  parameters: ["y", "x"],
  description: "The angle of the point (x, y), above -pi and at most pi. The origin has none.",
  kind: "transcendental",
  latex: (operands, enclosed) => `\\mathrm{atan2}${enclosed("(", operands.join(", "), ")")}`,
  domain: (y, x) => or(compare(y, "!=", E.ZERO), compare(x, "!=", E.ZERO)),
  isDefinedOn: (y, x) => !I.contains(y, 0) || !I.contains(x, 0),
  exact: (y, x) => (!Q.isZero(y) || Q.sign(x) < 0 ? "inexact" : Q.isZero(x) ? "undefined" : Q.ZERO),
  double: (y, x) => (y === 0 && x === 0 ? NaN : angleOf(y, x)),
  range: (y, x) => {
    if (mayJump(y, x)) return I.multiply(F.PI, F.UNIT);
    const corners = [y.low, y.high].flatMap((up) => [x.low, x.high].map((across) => angleOf(up, across)));
    const wide = I.widen(I.of(Math.min(...corners), Math.max(...corners)));
    return I.of(
      y.low >= 0 ? Math.max(0, wide.low) : wide.low,
      y.high <= 0 && x.low > 0 ? Math.min(0, wide.high) : wide.high,
    );
  },
  slopes: (_, y, x) => {
    const square = I.add(I.integerPower(x, 2), I.integerPower(y, 2));
    return mayJump(y, x) ? [I.REALS, I.REALS] : [I.divide(x, square), I.divide(I.negate(y), square)];
  },
  derivative: (y, x) => {
    // The divisor is 0 on the negative x axis, where the angle jumps.
    const isSmooth = E.bracket(or(compare(y, "!=", E.ZERO), compare(x, ">", E.ZERO)));
    const square = E.multiply(isSmooth, E.add(E.power(x, 2), E.power(y, 2)));
    return [E.divide(x, square), E.divide(E.negate(y), square)];
  },
  facts: (value, y) => [
    compare(E.power(value, 2), "<=", E.number(Q.of(484, 49))),
    compare(E.multiply(value, y), ">=", E.ZERO),
  ],
  growth: "linear",
};

/** Adding 0 turns -0, which would give -pi, into 0. */
function angleOf(y: number, x: number): number {
  return Math.atan2(y + 0, x);
}

/** Whether the box holds the origin, or crosses the negative x axis. */
function mayJump(y: I.Interval, x: I.Interval): boolean {
  return I.contains(y, 0) && (I.contains(x, 0) || (x.low < 0 && y.low < 0));
}

export const TRIGONOMETRIC = { sin, cos, tan, asin, acos, atan, atan2 };
