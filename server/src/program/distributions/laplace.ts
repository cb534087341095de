import { TRUE } from "../../algebra/condition";
import { ONE, add, divide, multiply, power } from "../../algebra/expression";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import type { Family } from "./family";
import { factorial, raised, shiftedMoment } from "./moments";
import { positive } from "./needs";

export const laplace: Family = {
  signature: {
    parameters: ["centre", "scale"],
    description: "The centre, plus or minus an exponential draw whose mean is the scale.",
  },
  law: (centre, scale) => {
    // A draw that is further out than `start` is `start` and a fresh exponential step in the same direction.
    const outside = (step: Expression, order: number, start: Expression | undefined): Expression =>
      start
        ? E.multiply(
            E.number(Q.of(1, 2)),
            E.call("exp", [E.divide(E.subtract(centre, start), step)]),
            shiftedMoment(start, order, (k) => E.multiply(E.number(factorial(k)), raised(step, k))),
          )
        : E.ZERO;
    const down = E.negate(scale);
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
        {
          high: centre,
          partialMoment: (order, low, high) =>
            E.subtract(outside(down, order, high), outside(down, order, low)),
        },
        {
          low: centre,
          partialMoment: (order, low, high) =>
            E.subtract(outside(scale, order, low), outside(scale, order, high)),
        },
      ],
    };
  },
  sample: (source, centre, scale) =>
    centre + (source.next() < 0.5 ? -scale : scale) * Math.log(1 - source.next()),
};
