/** Termination from a variant that falls: in every iteration, or with a chance that stays away from 0. */
import { compare, or } from "../../algebra/condition";
import { complement } from "../../algebra/definedness";
import { subtract } from "../../algebra/expression";
import { print } from "../../algebra/print";
import type { LoopView } from "../loop-view";
import {
  hasFloor,
  hasValue,
  isBoundedBy,
  isPositiveConstant,
  staysPositive,
  type Limit,
} from "../magnitudes";
import { alwaysAfter, BEFORE, chanceOfProgress, type Variant } from "../steps";
import type { VerificationCondition } from "../verification-condition";
import type { TerminationArgument } from "./termination";

/** A variant with a floor can fall by its stride only so often. */
export const fallingVariant: TerminationArgument<{ readonly variant: Variant; readonly floor: Limit }> = {
  strength: "bounded",
  conditions({ variant: { value, stride }, floor }, view) {
    const falls = or(compare(value, "<=", subtract(BEFORE, stride)), complement(view.loop.guard));
    const description = `Each iteration ends the loop or lowers ${print(value)} by at least ${print(stride)}.`;
    return [
      ...hasValue(value, view.running),
      ...isPositiveConstant(stride, view.running),
      ...alwaysAfter(view, falls, value, description),
      ...hasFloor(floor, value, view.running),
    ];
  },
  summary: ({ variant }) => ({
    description: "A variant that is bounded below falls in every iteration",
    value: variant.value,
  }),
};

export interface Progress {
  readonly iterations: number;
  /** The least chance of progress within that many iterations. */
  readonly least: Limit;
}

/**
 * If the loop ends within k iterations with a chance of at least ε, from every state, then
 * P(T > k n) <= (1 - ε)^n. It is as good if a bounded variant falls, since a fixed number of falls in a row
 * ends the loop.
 */
export const chanceOfExit: TerminationArgument<
  Progress & { readonly variant?: Variant & { readonly limit: Limit } }
> = {
  strength: "exponential-tail",
  conditions: ({ variant, ...progress }, view) => [
    ...(variant ? isBoundedBy(variant.limit, "the variant", variant.value, view.running) : []),
    ...makesProgress(progress, variant, view),
  ],
  summary: ({ variant, iterations, least }) =>
    variant
      ? {
          description: `A variant is bounded, and falls ${within(iterations)} with a chance that stays away from 0`,
          value: variant.value,
        }
      : {
          description: `There is a positive lower bound on the chance that the loop ends ${within(iterations)}`,
          value: least === "by form" ? undefined : least,
        },
};

export function makesProgress(
  { iterations, least }: Progress,
  variant: Variant | undefined,
  view: LoopView,
): VerificationCondition[] {
  const event = variant ? `ends or ${print(variant.value)} falls by ${print(variant.stride)}` : "ends";
  const subject = `the chance that the loop ${event} ${within(iterations)}`;

  return [
    ...(variant
      ? [...hasValue(variant.value, view.atHead), ...isPositiveConstant(variant.stride, view.running)]
      : []),
    ...staysPositive(least, subject, chanceOfProgress(view, variant, iterations), view.running),
  ];
}

function within(iterations: number): string {
  return iterations > 1 ? `within ${iterations} iterations` : "in one iteration";
}
