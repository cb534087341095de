import { TRUE } from "../../algebra/condition";
import { ONE, add, divide, multiply, power } from "../../algebra/expression";
import * as E from "../../algebra/expression";
import { exponentialDensity } from "./exponential";
import type { Family, Stretch } from "./family";
import { factorial, raised, shiftedMoment } from "./moments";
import { positive } from "./needs";

export const laplace: Family = {
  signature: {
    parameters: ["centre", "scale"],
    description: "The centre, plus or minus an exponential draw whose mean is the scale.",
  },
  law: (centre, scale) => {
    const side = (sign: number): Pick<Stretch, "rate" | "density"> => ({
      rate: E.divide(E.ONE, scale),
      density: (value, rate) =>
        E.divide(
          exponentialDensity(E.multiply(E.number(sign), E.subtract(value, centre)), rate),
          E.number(2),
        ),
    });
    return {
      kind: "continuous",
      needs: [positive("scale", scale)],
      chances: [centre, scale],
      noise: { centre, scale },
      characteristic: (t) => ({
        size: divide(ONE, add(ONE, power(multiply(scale, t), 2))),
        angle: multiply(centre, t),
      }),
      canBe: () => TRUE,
      moment: (order) =>
        shiftedMoment(centre, order, (k) =>
          k % 2 === 1 ? E.ZERO : E.multiply(E.number(factorial(k)), raised(scale, k)),
        ),
      stretches: [
        { high: centre, ...side(-1) },
        { low: centre, ...side(1) },
      ],
    };
  },
  sample: (source, centre, scale) =>
    centre + (source.next() < 0.5 ? -scale : scale) * Math.log(1 - source.next()),
};
