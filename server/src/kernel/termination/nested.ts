/**
 * Nested ranking supermartingales, for a drift that turns towards the exit only in time. The last rank falls by ε in the
 * mean, and each other one changes in the mean by at most the next. So after n iterations the k-th from the end lies
 * about ε n^k / k! below its start, but for martingale terms. The bound on each fourth moment makes those O(n^(k - 1/2))
 * in L^4, by the inequalities of Minkowski and Burkholder. The first rank has a floor, so P(T > n) is O(1 / n^2).
 */
import { compare } from "../../algebra/condition";
import { add, multiply, negate, ONE, power, type Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import {
  areConstant,
  hasFloor,
  hasValue,
  holdsIn,
  noClosedForm,
  staysPositive,
  type Limit,
} from "../magnitudes";
import { meanOfStep } from "../steps";
import type { TerminationArgument } from "./termination";

export interface Nested {
  readonly rank: Expression;
  readonly deeper: readonly Expression[];
  readonly floor: Limit;
  readonly drift: Limit;
  /** The factor in the bounds on the fourth moments. */
  readonly spread: Expression;
}

/** The mean fourth power of a rank's step may be a multiple of this, for the ranks after it. */
export function roomUnder(later: readonly Expression[]): Expression {
  return add(ONE, ...later.map((rank) => power(rank, 4)));
}

export const nested: TerminationArgument<Nested> = {
  strength: "finite-mean",
  conditions: ({ rank: first, deeper, floor, drift, spread }, view) => [
    ...hasFloor(floor, first, view.running),
    ...areConstant(view.running, spread),
    ...[first, ...deeper].flatMap((rank, place) => {
      const [next, subject] = [deeper[place], `the step of ${print(rank)}`];
      const mean = meanOfStep(view, rank, (step) => step, "max");
      const fourth = meanOfStep(view, rank, (step) => power(step, 4), "max");
      if (!mean || !fourth) return [noClosedForm(`the mean of ${subject}`)];
      const most = multiply(spread, roomUnder(deeper.slice(place)));
      return [
        ...hasValue(rank, view.atHead),
        ...(next
          ? [
              holdsIn(
                view.running,
                compare(mean, "<=", next),
                `the mean of ${subject} is at most ${print(next)}`,
              ),
            ]
          : staysPositive(drift, `the mean fall of ${print(rank)}`, negate(mean), view.running)),
        holdsIn(
          view.running,
          compare(fourth, "<=", most),
          `the fourth moment of ${subject} is at most ${print(most)}`,
        ),
      ];
    }),
  ],
  summary: ({ rank, deeper }) => ({
    description: `The ranks ${[rank, ...deeper].map(print).join(", ")} are nested ranking supermartingales`,
  }),
};
