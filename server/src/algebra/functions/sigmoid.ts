/** The hyperbolic functions and the error function. */
import { compare } from "../condition";
import * as E from "../expression";
import * as I from "../interval";
import * as F from "../interval-functions";
import * as Q from "../rational";
import { exactOnlyAt, liesBetween, type BuiltIn } from "./built-in";

const sinh: BuiltIn = {
  parameters: ["x"],
  description: "The hyperbolic sine.",
  kind: "transcendental",
  exact: exactOnlyAt(Q.ZERO, Q.ZERO),
  double: Math.sinh,
  range: (x) => F.increasing(Math.sinh, x, 0),
  slopes: (_, x) => [cosh.range(x)],
  derivative: (x) => [E.call("cosh", [x])],
  precise: "sinh",
  facts: (value, x) => liesBetween(x, E.ZERO, value, x),
  series: { centre: 0, radius: 1, leading: (t) => t, power: 3, factor: [Q.of(1, 6), Q.of(1, 5)] },
  isIncreasing: true,
  growth: "finite",
  parity: "odd",
};

const cosh: BuiltIn = {
  parameters: ["x"],
  description: "The hyperbolic cosine.",
  kind: "transcendental",
  exact: exactOnlyAt(Q.ZERO, Q.ONE),
  double: Math.cosh,
  range: (x) => F.increasing(Math.cosh, I.abs(x), 0),
  slopes: (_, x) => [sinh.range(x)],
  derivative: (x) => [E.call("sinh", [x])],
  precise: "cosh",
  facts: (value, x) => [compare(value, ">=", E.add(E.ONE, E.divide(E.power(x, 2), E.number(2))))],
  square: (x) => E.add(E.ONE, E.power(E.call("sinh", [x]), 2)),
  series: { centre: 0, radius: 1, leading: () => E.ONE, power: 2, factor: [Q.of(1, 2), Q.of(5, 9)] },
  isPositive: true,
  growth: "finite",
  parity: "even",
};

const tanh: BuiltIn = {
  parameters: ["x"],
  description: "The hyperbolic tangent.",
  kind: "transcendental",
  exact: exactOnlyAt(Q.ZERO, Q.ZERO),
  double: Math.tanh,
  range: (x) => I.intersect(F.increasing(Math.tanh, x, 0), F.UNIT),
  slopes: (result) => [I.subtract(I.ONE, I.integerPower(result, 2))],
  derivative: (x) => [E.subtract(E.ONE, E.power(E.call("tanh", [x]), 2))],
  precise: "tanh",
  facts: (value, x) => [compare(E.power(value, 2), "<", E.ONE), ...liesBetween(value, E.ZERO, x, x)],
  series: { centre: 0, radius: 1, leading: (t) => t, power: 3, factor: [Q.of(-1, 3), Q.of(-1, 5)] },
  isIncreasing: true,
  growth: "linear",
  parity: "odd",
};

const erf: BuiltIn = {
  parameters: ["x"],
  description: "The error function: 2 / sqrt(pi) times the integral of exp(-t^2) from 0 to x.",
  kind: "transcendental",
  latex: ([x], enclosed) => `\\mathrm{erf}${enclosed("(", x!, ")")}`,
  exact: exactOnlyAt(Q.ZERO, Q.ZERO),
  double: erfOf,
  range: ({ low, high }) => I.intersect(I.of(erfAround(low).low, erfAround(high).high), F.UNIT),
  slopes: (_, x) => [I.multiply(I.widen(I.of(ERF_SLOPE)), F.exp(I.negate(I.integerPower(x, 2))))],
  derivative: (x) => [
    E.divide(E.multiply(E.number(2), E.call("exp", [E.negate(E.power(x, 2))])), E.call("sqrt", [E.PI])),
  ],
  facts: (value, x) => [
    compare(E.power(value, 2), "<", E.ONE),
    ...liesBetween(value, E.ZERO, E.multiply(E.number(Q.of(8, 7)), x), x),
  ],
  isIncreasing: true,
  growth: "linear",
  parity: "odd",
};

export const SIGMOID = { sinh, cosh, tanh, erf };

const ERF_SLOPE = 2 / Math.sqrt(Math.PI);
/** Below this, a series of 50 positive terms gives erf; from here on, Laplace's continued fraction gives 1 - erf. */
const TAIL = 2.5;

function erfOf(x: number): number {
  if (x < 0) return -erfOf(-x);
  const scale = ERF_SLOPE * Math.exp(-x * x);
  let nested = x < TAIL ? 1 : x;
  for (let k = x < TAIL ? 50 : 100; k > 0; k--)
    nested = x < TAIL ? 1 + (2 * x * x * nested) / (2 * k + 1) : x + k / 2 / nested;
  return x < TAIL ? scale * x * nested : 1 - scale / 2 / nested;
}

/** The series takes fewer than 300 roundings. Those of the tail are far below a unit in the last place of erf. */
function erfAround(x: number): I.Interval {
  const error = Math.abs(x) < TAIL ? 300 * Number.EPSILON : 0;
  return x === 0 ? I.ZERO : I.widen(I.multiply(I.of(erfOf(x)), I.of(1 - error, 1 + error)));
}
