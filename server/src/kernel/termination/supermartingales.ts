/** Termination from a quantity that has a floor while the loop runs, and does not rise in the mean. */
import {
  add,
  bracket,
  multiply,
  ONE,
  power,
  subtract,
  ZERO,
  type Expression,
} from "../../algebra/expression";
import { print } from "../../algebra/print";
import { contains } from "../../core/program";
import type { LoopView } from "../loop-view";
import {
  hasFloor,
  hasSign,
  hasValue,
  isBoundedBy,
  isPositiveConstant,
  staysPositive,
  type Limit,
} from "../magnitudes";
import { chanceOfProgress, meanAfter, meanChange, meanFall, stepsAreBounded, type Variant } from "../steps";
import type { VerificationCondition } from "../verification-condition";
import type { TerminationArgument } from "./termination";
import { makesProgress, type Progress } from "./variants";

interface Supermartingale {
  readonly rank: Expression;
  readonly floor: Limit;
}

/**
 * To run for n iterations, a ranking supermartingale must stay above its floor, which is about ε n above its
 * mean. If its steps are bounded, the chance of that falls exponentially, by Azuma's inequality.
 */
export const rankingSupermartingale: TerminationArgument<
  Supermartingale & { readonly drift: Limit; readonly steps: Limit }
> = {
  strength: "exponential-tail",
  conditions: (witness, view) => [
    ...stepsAreBounded(witness.steps, witness.rank, view),
    ...falls(witness, witness.drift, view),
  ],
  summary: ({ rank }) => ({ description: "A ranking supermartingale has bounded steps", value: rank }),
};

/**
 * A mean fall of at least ε, and a mean squared step of at most c. Cutting each fall at 2c / ε keeps half of
 * the mean fall and limits the overshoot, which leaves a ranking supermartingale.
 */
export const boundedVariance: TerminationArgument<
  Supermartingale & { readonly drift: Limit; readonly variance: Limit }
> = {
  strength: "finite-mean",
  conditions(witness, view) {
    const subject = `the mean squared step of ${print(witness.rank)}`;
    // A run that stays in an inner loop has no step to square.
    const square = contains(view.loop.body, "while") ? undefined : meanChange(view, witness.rank, "squared");
    return [
      ...falls(witness, witness.drift, view),
      ...isBoundedBy(witness.variance, subject, square, view.running),
    ];
  },
  summary: ({ rank }) => ({
    description: "A ranking supermartingale has steps of bounded variance",
    value: rank,
  }),
};

/**
 * A supermartingale with bounded steps and a floor converges. If it also falls by a stride with a chance of at
 * least ε, it can converge only by the loop's end.
 */
export const recurrence: TerminationArgument<
  Supermartingale & Progress & { readonly stride: Expression; readonly steps: Limit }
> = {
  strength: "almost-sure",
  conditions: (witness, view) => [
    ...stepsAreBounded(witness.steps, witness.rank, view),
    ...falls(witness, undefined, view),
    ...makesProgress(witness, { value: witness.rank, stride: witness.stride }, view),
  ],
  summary: ({ rank }) => ({
    description:
      "A supermartingale has bounded steps and a floor, and falls with a chance that stays away from 0",
    value: rank,
  }),
};

/**
 * After McIver, Morgan, Kaminski and Katoen (POPL 2018). A supermartingale that is not negative, and counts as 0 at the
 * exit, is bounded on almost every run. Below any bound its chance of progress stays away from 0, and a fixed number of
 * falls in a row ends the loop.
 */
export const fadingProgress: TerminationArgument<{ readonly variant: Variant; readonly least: Expression }> =
  {
    strength: "almost-sure",
    conditions({ variant, least }, view) {
      const [{ value, stride }, { running }] = [variant, view];
      const mean = meanAfter(view, multiply(bracket(view.loop.guard), value), ZERO);
      const chance = chanceOfProgress(view, variant, 1);
      const scale = power(add(ONE, value), 2);
      return [
        ...hasValue(value, view.atHead),
        ...hasFloor(ZERO, value, running),
        ...isPositiveConstant(stride, running),
        hasSign(
          `the mean fall of ${print(value)}, which counts as 0 at the exit,`,
          mean && subtract(value, mean),
          ">=",
          running,
        ),
        ...staysPositive(
          least,
          `${print(scale)} times the chance that the loop ends or ${print(value)} falls by ${print(stride)}`,
          chance && multiply(scale, chance),
          running,
        ),
      ];
    },
    summary: ({ variant }) => ({
      description: "A supermartingale is not negative, and the chance of progress fades only as it grows",
      value: variant.value,
    }),
  };

/** With no `drift`, the mean fall may be 0. */
function falls(
  { rank, floor }: Supermartingale,
  drift: Limit | undefined,
  view: LoopView,
): VerificationCondition[] {
  const subject = `the mean fall of ${print(rank)}`;
  const fall = meanFall(view, rank);

  return [
    ...hasValue(rank, view.atHead),
    ...(drift
      ? staysPositive(drift, subject, fall, view.running)
      : [hasSign(subject, fall, ">=", view.running)]),
    ...hasFloor(floor, rank, view.running),
  ];
}
