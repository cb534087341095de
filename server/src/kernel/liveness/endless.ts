/**
 * Arguments that one loop may run for ever, or that its mean number of iterations is infinite. Each holds for every
 * adversary, from the states of a region.
 */
import { compare, TRUE, type Condition } from "../../algebra/condition";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { contains } from "../../core/program";
import type { LoopView } from "../loop-view";
import { farOut, hasSign, hasValue, holdsIn, isPositiveConstant } from "../magnitudes";
import { changesLittle, type Change } from "../rules/bounded-differences";
import { BEFORE, meanOfStep } from "../steps";
import { refusal, type VerificationCondition } from "../verification-condition";

/** That some runs never end. */
export type Escape =
  /** The guard holds on the whole support. */
  | { readonly kind: "trap" }
  | {
      readonly kind: "transience";
      readonly rank: Expression;
      readonly threshold: Expression;
      readonly least: Expression;
    };

export type InfiniteTime =
  Escape | { readonly kind: "optional-stopping"; readonly rank: Expression; readonly change: Change };

/** What an argument shows holds from each state of the support that satisfies the guard and `from`. */
export interface Shown {
  readonly from: Condition;
  readonly conditions: readonly VerificationCondition[];
}

export function timeIsInfinite(argument: InfiniteTime, view: LoopView): Shown {
  if (contains(view.loop.body, "assert", "observe")) return refused("A run may end inside the loop's body.");
  switch (argument.kind) {
    case "trap":
      return { from: TRUE, conditions: [holdsIn(view.atHead, view.loop.guard, "the guard holds")] };
    case "transience":
      return isTransient(argument, view);
    case "optional-stopping":
      return defiesOptionalStopping(argument, view);
  }
}

export function refused(description: string): Shown {
  return { from: TRUE, conditions: [refusal(description)] };
}

/** Any number above 1/2 would do, and any number at all. */
const DRIFT_SHARE = E.number(Q.of(51, 100));
const TAIL_FACTOR = E.number(1_000_000);

/**
 * Lamperti's criterion. Where Q >= K, let Q * E(Δ) >= θ * E(Δ²) >= θ * ε and E(Δ⁴) <= c * Q² * E(Δ). By Taylor's
 * formula, min(1, (L / Q)^α) is then a supermartingale for some small α and large L, so from above L a run may never
 * come back. It can get there, since Q can always rise by θ * ε / Q.
 */
function isTransient(
  { rank, threshold, least }: Extract<Escape, { kind: "transience" }>,
  view: LoopView,
): Shown {
  const square = (value: Expression): Expression => E.power(value, 2);
  const excesses: [string, (step: Expression) => Expression][] = [
    ["its least size", (step) => E.subtract(square(step), least)],
    ["upward drift", (step) => E.subtract(E.multiply(BEFORE, step), E.multiply(DRIFT_SHARE, square(step)))],
    ["light tails", (step) => E.subtract(E.multiply(TAIL_FACTOR, square(BEFORE), step), E.power(step, 4))],
  ];
  const far = farOut(rank, threshold, view.running);
  const conditions = [
    ...hasValue(rank, view.atHead),
    ...isPositiveConstant(threshold, view.running),
    ...isPositiveConstant(least, view.running),
    holdsIn(farOut(rank, threshold, view.atHead), view.loop.guard, "the guard holds"),
    ...excesses.map(([need, excess]) =>
      hasSign(`the margin of the step for ${need}`, meanOfStep(view, rank, excess, "min"), ">=", far),
    ),
  ];
  return { from: compare(rank, ">=", threshold), conditions };
}

/**
 * A submartingale with bounded differences, which is at most 0 where the loop ends. If the mean time were finite,
 * its mean at the end would be at least its first value, by the optional stopping theorem.
 */
function defiesOptionalStopping(
  { rank, change }: Extract<InfiniteTime, { kind: "optional-stopping" }>,
  view: LoopView,
): Shown {
  const mean = meanOfStep(view, rank, (own) => own, "min");

  const conditions = [
    ...hasValue(rank, view.atHead),
    hasSign(`the mean step of ${print(rank)}`, mean, ">=", view.running),
    ...changesLittle(change, rank, view),
    hasSign(`the quantity ${print(rank)}`, rank, "<=", view.ended),
  ];
  return { from: compare(rank, ">", E.ZERO), conditions };
}
