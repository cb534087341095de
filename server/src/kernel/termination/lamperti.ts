/** Termination of walks with no drift, or one that fades, from the moments of a quantity's step Δ. */
import { compare } from "../../algebra/condition";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import type { LoopView } from "../loop-view";
import {
  areConstant,
  farOut,
  hasFloor,
  hasSign,
  hasValue,
  holdsIn,
  isPositiveConstant,
  noClosedForm,
  staysPositive,
  type Limit,
} from "../magnitudes";
import { BEFORE, meanOfStep, type Variant } from "../steps";
import type { TerminationArgument } from "./termination";
import { makesProgress, type Progress } from "./variants";

/**
 * A supermartingale with E(Δ²) >= ε and E(Δ⁴) <= c * E(Δ²)². Stop it when its squared steps have added up to R²,
 * for a large R. By the Paley-Zygmund inequality it has then fallen by a fixed share of R, and so through its
 * floor, with a chance that depends on c alone. So the loop ends with that chance from every state.
 */
export const oscillation: TerminationArgument<{
  readonly rank: Expression;
  readonly floor: Limit;
  readonly least: Limit;
  readonly kurtosis: Expression;
}> = {
  strength: "almost-sure",
  conditions({ rank, floor, least, kurtosis }, view) {
    const step = `step of ${print(rank)}`;
    const [mean, square, fourth] = stepMoments(view, rank);
    if (!mean || !square || !fourth) return [noClosedForm(`the moments of the ${step}`)];
    const isTame = compare(fourth, "<=", E.multiply(kurtosis, E.power(square, 2)));
    return [
      ...hasValue(rank, view.atHead),
      ...hasFloor(floor, rank, view.running),
      hasSign(`the mean ${step}`, mean, "<=", view.running),
      ...staysPositive(least, `the mean squared ${step}`, square, view.running),
      ...areConstant(view.running, kurtosis),
      holdsIn(view.running, isTame, `the kurtosis of the ${step} is at most ${print(kurtosis)}`),
    ];
  },
  summary: ({ rank }) => ({
    description: "A supermartingale has a floor, and steps of bounded kurtosis that do not die away",
    value: rank,
  }),
};

/** The greatest mean, the least mean square and the greatest mean fourth power that an adversary can get. */
export function stepMoments(view: LoopView, rank: Expression): (Expression | undefined)[] {
  return [1, 2, 4].map((order) =>
    meanOfStep(view, rank, (step) => E.power(step, order), order === 2 ? "min" : "max"),
  );
}

/**
 * Foster's criterion. With u = Δ / Q, the polynomial u - u²/2 + u³/3 + 2u⁴ is at least log(max(1 + u, 1/2)). If its
 * mean is not positive where Q >= K, then log(max(Q, K/2)) is a supermartingale there, so Q cannot tend to infinity.
 * Whenever Q is small, so is the variant, and a fixed number of its falls in a row ends the loop.
 */
export const logarithmicDrift: TerminationArgument<
  Progress & {
    readonly rank: Expression;
    readonly threshold: Expression;
    readonly variant: Variant;
    /** By how much the variant may pass the rank. */
    readonly margin: Expression;
  }
> = {
  strength: "almost-sure",
  conditions({ rank, threshold, variant, margin, ...progress }, view) {
    const { running } = view;
    const [ceiling, logarithm] = [E.add(rank, margin), `the mean step of the logarithm of ${print(rank)}`];
    return [
      ...hasValue(rank, view.atHead),
      ...isPositiveConstant(threshold, running),
      ...areConstant(running, margin),
      ...hasFloor(E.ZERO, variant.value, running),
      holdsIn(running, compare(variant.value, "<=", ceiling), `the variant is at most ${print(ceiling)}`),
      ...makesProgress(progress, variant, view),
      hasSign(logarithm, meanOfStep(view, rank, logarithmOf, "max"), "<=", farOut(rank, threshold, running)),
    ];
  },
  summary: ({ rank }) => ({
    description: "Far from the exit, the logarithm of a quantity is a supermartingale",
    value: rank,
  }),
};

/** The polynomial above, times Q⁴. */
export function logarithmOf(step: Expression): Expression {
  return E.sum(
    [Q.ONE, Q.of(-1, 2), Q.of(1, 3), Q.of(2)].map((coefficient, at) =>
      E.multiply(E.number(coefficient), E.power(BEFORE, 3 - at), E.power(step, at + 1)),
    ),
  );
}
