/** Termination from a quantity that does not rise in the mean. */
import { and, compare } from "../../../../algebra/condition";
import { add, call, number, power, subtract, ZERO, type Expression } from "../../../../algebra/expression";
import { print } from "../../../../algebra/print";
import type { Context } from "../../../../core/context";
import { loopsOf } from "../../../../core/program";
import { simplify } from "../../../../algebra/guarded-sum";
import type { Proof } from "../../proof";
import { loopTask } from "../../task";
import { checkInduction } from "../induction";
import type { LoopView } from "../loop-view";
import { isBounded } from "../../../../kernel/form/boundedness";
import { guessedLimit, proveAwayFromZero, proveBounded, proveSign } from "../magnitudes/proofs";
import { hasBoundedSteps } from "../../../../kernel/form/ranges";
import { joinEvidence, shown, type Evidence } from "../rule";
import { chanceOfProgress, proveFloor } from "./progress";
import { alwaysAfter, BEFORE, meanAfter, withBefore } from "./steps";
import { exitDistancesOf } from "./variants";

/**
 * A ranking supermartingale with bounded steps. To run for n iterations it must stay above its floor,
 * which is about ε n above its mean; by Azuma's inequality the chance of that falls exponentially.
 */
export async function rankingDistance(view: LoopView, context: Context): Promise<Evidence | undefined> {
  for await (const { distance, fall } of steadyDistances(view)) {
    const drift = await proveAwayFromZero(`the mean fall of ${print(distance)}`, fall, view.running, context);
    const floor = drift && (await proveFloor(distance, view, context));
    if (floor)
      return joinEvidence(drift, floor, shown("A ranking supermartingale has bounded steps", distance));
  }
  return undefined;
}

/**
 * A supermartingale with bounded steps that has a floor while the loop runs converges. If it also falls
 * by a stride with a chance of at least ε, it can converge only by the loop's end.
 */
export async function restlessDistance(view: LoopView, context: Context): Promise<Evidence | undefined> {
  for await (const { distance, fall } of steadyDistances(view)) {
    const drift = await proveSign(`the mean fall of ${print(distance)}`, fall, ">=", view.running, context);
    const floor = drift && (await proveFloor(distance, view, context));
    const moves = floor && (await chanceOfProgress(view, distance, 1, context));
    if (moves)
      return joinEvidence(
        drift,
        floor,
        shown("A supermartingale has bounded steps and a floor", distance),
        moves,
      );
  }
  return undefined;
}

/**
 * A quantity with a floor, a mean fall of at least ε and a mean squared step of at most c. Cutting each fall
 * at 2c / ε keeps half of the mean fall and limits the overshoot, which leaves a ranking supermartingale.
 */
export async function noisyDistance(view: LoopView, context: Context): Promise<Evidence | undefined> {
  // A run that stays in an inner loop has no step to square.
  if (loopsOf(view.loop.body).length > 0) return undefined;
  for (const distance of exitDistancesOf(view).filter((guess) => !hasBoundedSteps(guess, view.ranges))) {
    const meanOf = async (step: Expression): Promise<Expression | undefined> => {
      const mean = await meanAfter(view, step);
      return mean && simplify(withBefore(mean, distance));
    };
    const fall = await meanOf(subtract(BEFORE, distance));
    const drift =
      fall && (await proveAwayFromZero(`the mean fall of ${print(distance)}`, fall, view.running, context));
    const square = drift && (await meanOf(power(subtract(BEFORE, distance), 2)));
    const noise =
      square &&
      (await proveBounded(`the mean squared step of ${print(distance)}`, square, view.running, context));
    const floor = noise && (await proveFloor(distance, view, context));
    if (floor)
      return joinEvidence(
        drift,
        noise,
        floor,
        shown("A ranking supermartingale has steps of bounded variance", distance),
      );
  }
  return undefined;
}

/**
 * An exponential tail from a bound R on the mean number of iterations. If R is bounded, Markov's inequality
 * gives a fixed chance to exit. Otherwise R must be a ranking supermartingale with bounded steps.
 */
export async function tailFromMean(
  view: LoopView,
  time: Expression,
  context: Context,
): Promise<Proof | undefined> {
  if (isBounded(time, view.running.bounds))
    return joinEvidence(shown("That bound is itself bounded while the loop runs"));
  const task = { ...loopTask(view.setting, view.loop, ZERO, "iterations"), support: view.support };
  const induction = await checkInduction(task, time, "upper", context);
  if (induction.kind !== "inductive") return undefined;
  const sign = await proveSign(
    "the bound on the mean number of iterations",
    time,
    ">=",
    view.atHead,
    context,
  );
  const steps = sign && (await proveBoundedSteps(view, time, context));
  return (
    steps &&
    joinEvidence(induction, sign, steps, shown("That bound is a ranking supermartingale with bounded steps"))
  );
}

async function proveBoundedSteps(
  view: LoopView,
  quantity: Expression,
  context: Context,
): Promise<Proof | undefined> {
  if (hasBoundedSteps(quantity, view.ranges)) return joinEvidence();
  const meanStep = await meanAfter(view, call("abs", [subtract(quantity, BEFORE)]));
  if (!meanStep) return undefined;
  const limit = number(guessedLimit(view.running.region, withBefore(meanStep, quantity)));
  const goal = and(
    compare(quantity, "<=", add(BEFORE, limit)),
    compare(quantity, ">=", subtract(BEFORE, limit)),
  );
  return alwaysAfter(
    view,
    goal,
    quantity,
    `One iteration changes ${print(quantity)} by at most ${print(limit)}.`,
    context,
  );
}

async function* steadyDistances(view: LoopView): AsyncGenerator<{ distance: Expression; fall: Expression }> {
  for (const distance of exitDistancesOf(view).filter((guess) => hasBoundedSteps(guess, view.ranges))) {
    const mean = await meanAfter(view, distance);
    if (mean) yield { distance, fall: simplify(subtract(distance, mean)) };
  }
}
