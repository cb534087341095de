/** The functions that are linear in pieces. */
import { power } from "../expression";
import * as I from "../interval";
import * as Q from "../rational";
import type { BuiltIn } from "./built-in";

const abs: BuiltIn = {
  parameters: ["x"],
  description: "The absolute value.",
  kind: "piecewise",
  latex: ([x]) => `\\left|${x}\\right|`,
  exact: Q.abs,
  double: Math.abs,
  range: I.abs,
  invert: (result, x) => [I.withEitherSign(result, x)],
  slopes: (_, x) => [I.of(x.low > 0 ? 1 : -1, x.high < 0 ? -1 : 1)],
  square: (x) => power(x, 2),
  isInteger: "at integers",
  growth: "linear",
};

function extreme(name: "min" | "max", description: string): BuiltIn {
  const reach = (result: I.Interval): I.Interval =>
    name === "min" ? I.of(result.low, Infinity) : I.of(-Infinity, result.high);
  return {
    parameters: ["a", "b"],
    isVariadic: true,
    description,
    kind: "piecewise",
    exact: (...operands) => operands.reduce(Q[name]),
    double: Math[name],
    range: (...operands) =>
      operands.reduce((a, b) => I.of(Math[name](a.low, b.low), Math[name](a.high, b.high))),
    invert: (result, ...operands) => operands.map(() => reach(result)),
    slopes: (result, ...operands) => {
      const mayBeChosen = operands.map(({ low, high }) =>
        name === "min" ? low <= result.high : high >= result.low,
      );
      const slope = mayBeChosen.filter(Boolean).length === 1 ? I.ONE : I.of(0, 1);
      return mayBeChosen.map((may) => (may ? slope : I.ZERO));
    },
    isIncreasing: true,
    isInteger: "at integers",
    growth: "linear",
  };
}

/** The operand less the value lies in `excess`. */
function rounding(name: "floor" | "ceil", description: string, excess: I.Interval): BuiltIn {
  return {
    parameters: ["x"],
    description,
    kind: "piecewise",
    latex: ([x], enclosed) => enclosed(`\\l${name} `, x!, `\\r${name} `),
    exact: (x) => Q.of(Q[name](x)),
    double: Math[name],
    range: ({ low, high }) => I.of(Math[name](low), Math[name](high)),
    invert: (result) => [I.add(result, excess)],
    slopes: ({ low, high }) => [low === high ? I.ZERO : I.REALS],
    isIncreasing: true,
    isInteger: "always",
    growth: "linear",
  };
}

export const PIECEWISE = {
  abs,
  min: extreme("min", "The least of its operands."),
  max: extreme("max", "The greatest of its operands."),
  floor: rounding("floor", "The greatest integer that is at most x.", I.of(0, 1)),
  ceil: rounding("ceil", "The least integer that is at least x.", I.of(-1, 0)),
};
