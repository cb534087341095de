import { compare } from "../../algebra/condition";
import {
  add,
  call,
  divide,
  multiply,
  number,
  ONE,
  power,
  ZERO,
  type Expression,
} from "../../algebra/expression";
import { exponentialDensity } from "./exponential";
import type { Family, Stretch, UniformSource } from "./family";
import { factorial, productUpTo, raised, smallCount } from "./moments";
import { positive } from "./needs";
import { standardNormal } from "./normal";

export const gamma: Family = {
  signature: { parameters: ["shape", "scale"], description: "A gamma draw, whose mean is shape * scale." },
  law: (shape, scale) => ({
    kind: "continuous",
    needs: [positive("shape", shape), positive("scale", scale)],
    chances: [shape, scale],
    low: ZERO,
    noise: { centre: ZERO, scale: multiply(add(shape, ONE), scale) },
    characteristic: (t) => ({
      size: power(add(ONE, power(multiply(scale, t), 2)), divide(shape, number(-2))),
      angle: multiply(shape, call("atan", [multiply(scale, t)])),
    }),
    canBe: (value) => compare(value, ">", ZERO),
    stretches: erlangStretches(shape, scale),
    moment: (order) =>
      multiply(
        productUpTo(order, (k) => add(shape, number(k))),
        raised(scale, order),
      ),
  }),
  sample: (source, shape, scale) => scale * standardGamma(source, shape),
};

/** Only a whole shape has an elementary density. */
function erlangStretches(shape: Expression, scale: Expression): Stretch[] | undefined {
  const stages = smallCount(shape);
  if (!stages) return undefined;
  const density: Stretch["density"] = (value, rate) =>
    divide(
      multiply(raised(multiply(rate, value), stages - 1), exponentialDensity(value, rate)),
      number(factorial(stages - 1)),
    );
  return [{ low: ZERO, rate: divide(ONE, scale), density }];
}

/** By the rejection method of Marsaglia and Tsang. */
export function standardGamma(source: UniformSource, shape: number): number {
  if (!(shape > 0 && shape < Infinity)) return NaN;
  if (shape < 1) return standardGamma(source, shape + 1) * (1 - source.next()) ** (1 / shape);
  const mode = shape - 1 / 3;
  for (;;) {
    const noise = standardNormal(source);
    const factor = (1 + noise / Math.sqrt(9 * mode)) ** 3;
    const exponent = noise ** 2 / 2 + mode * (1 - factor + Math.log(factor));
    if (factor > 0 && Math.log(source.next()) < exponent) return mode * factor;
  }
}
