/** Termination from a variant that falls: in every iteration, or with a chance that stays away from 0. */
import { compare, or } from "../../../../algebra/condition";
import { complement } from "../../../../algebra/definedness";
import { subtract, type Expression } from "../../../../algebra/expression";
import { print } from "../../../../algebra/print";
import { nodesOf } from "../../../../algebra/traverse";
import type { Context } from "../../../../core/context";
import { argument, type Proof } from "../../proof";
import type { LoopView } from "../loop-view";
import { isBounded, isBoundedOn } from "../../../../kernel/form/boundedness";
import { proveAwayFromZero, proveSign } from "../magnitudes/proofs";
import { joinEvidence, shown, type Evidence } from "../rule";
import { alwaysAfter, BEFORE, chancesOfProgress, strideOf } from "./steps";
import { variantsOf } from "./variants";

/** A variant that is bounded below and falls by a stride in each iteration limits their number. */
export async function fallingVariant(view: LoopView, context: Context): Promise<Evidence | undefined> {
  for (const variant of variantsOf(view)) {
    context.deadline.check();
    const stride = strideOf(variant, view);
    const goal = or(compare(variant, "<=", subtract(BEFORE, stride)), complement(view.loop.guard));
    const falls = `Each iteration ends the loop or lowers ${print(variant)} by at least ${print(stride)}.`;
    const proof = await alwaysAfter(view, goal, variant, falls, context);
    const floor = proof && (await proveFloor(variant, view, context));
    if (floor)
      return joinEvidence(
        proof,
        floor,
        shown("A variant that is bounded below falls in every iteration", variant),
      );
  }
  return undefined;
}

/** If the loop ends within k iterations with a chance of at least ε, from every state, then P(T > k n) <= (1 - ε)^n. */
export async function chanceToExit(
  view: LoopView,
  context: Context,
  most = 1,
): Promise<Evidence | undefined> {
  return chanceOfProgress(view, undefined, most, context);
}

/** If a bounded variant falls with a chance of at least ε, a fixed number of falls in a row ends the loop. */
export async function boundedVariant(
  view: LoopView,
  context: Context,
  most = 1,
): Promise<Evidence | undefined> {
  const bounded = variantsOf(view).filter((guess) => isBounded(guess, view.running.bounds));
  for (const variant of bounded.slice(0, MOST_VARIANTS)) {
    const evidence = await chanceOfProgress(view, variant, most, context);
    if (evidence) return joinEvidence(shown("A variant is bounded while the loop runs", variant), evidence);
  }
  return undefined;
}

/** Looks ahead by one iteration or, if `most` is greater, by two up to `most`. */
export async function chanceOfProgress(
  view: LoopView,
  variant: Expression | undefined,
  most: number,
  context: Context,
): Promise<Evidence | undefined> {
  let iterations = 0;
  for await (const chance of chancesOfProgress(view, variant)) {
    context.deadline.check();
    if (nodesOf(chance).length > LARGEST_CHANCE) break;
    if (++iterations === 1 && most > 1) continue;
    const event = variant ? `ends or ${print(variant)} falls` : "ends";
    const subject = `the chance that the loop ${event} ${iterations > 1 ? `within ${iterations} iterations` : "in one iteration"}`;
    const proof = await proveAwayFromZero(subject, chance, view.running, context);
    if (proof)
      return {
        ...proof,
        witness: [{ description: `There is a positive lower bound on ${subject}`, value: chance }],
      };
    if (iterations >= most) break;
  }
  return undefined;
}

export async function proveFloor(
  variant: Expression,
  view: LoopView,
  context: Context,
): Promise<Proof | undefined> {
  const proof = await proveSign(`the quantity ${print(variant)}`, variant, ">=", view.running, context);
  if (proof || !isBoundedOn(-1, variant, view.running.bounds)) return proof;
  return argument(`By its form, ${print(variant)} is bounded below where the guard holds.`);
}

const MOST_VARIANTS = 10;

/** In nodes. */
const LARGEST_CHANCE = 4_000;
