/** Proofs that an expression is bounded, or bounded away from 0: by its form, or else with a guessed constant. */
import { and, compare } from "../../../../algebra/condition";
import { negate, number, ZERO, type Expression } from "../../../../algebra/expression";
import { print } from "../../../../algebra/print";
import * as Q from "../../../../algebra/rational";
import type { Context } from "../../../../core/context";
import { isEvident } from "../../../../kernel/calculus/evident";
import { argument, joinProofs, provedStep, type Proof } from "../../proof";
import type { Region } from "../../../../program/states";
import { establish, sampledValues } from "../establish";
import { hasFinitelyManyValues, isBounded, type Bounds } from "../../../../kernel/form/boundedness";

/** A region, with what is known of the variables in those of its states that one start can reach. */
export interface Place {
  readonly region: Region;
  readonly bounds: Bounds;
  /** Such as "where the guard holds". */
  readonly inWords: string;
}

export async function proveBounded(
  subject: string,
  expression: Expression,
  { region, bounds, inWords }: Place,
  context: Context,
): Promise<Proof | undefined> {
  if (isBounded(expression, bounds)) {
    return argument(
      `By its form, ${subject} is bounded ${inWords}, once the loop's first state is fixed: ${print(expression)}.`,
    );
  }
  const limit = number(guessedLimit(region, expression));
  const goal = and(compare(negate(limit), "<=", expression), compare(expression, "<=", limit));
  return establish(region, goal, `In magnitude, ${subject} is at most ${print(limit)} ${inWords}.`, context);
}

/** Proves that the expression is at least some positive number, which may depend on the loop's first state. */
export async function proveAwayFromZero(
  subject: string,
  expression: Expression,
  { region, bounds, inWords }: Place,
  context: Context,
): Promise<Proof | undefined> {
  if (hasFinitelyManyValues(expression, bounds)) {
    const proof = await establish(
      region,
      compare(expression, ">", ZERO),
      `${capitalised(subject)} is positive ${inWords}.`,
      context,
    );
    const finite = `By its form, ${subject} has finitely many values, once the loop's first state is fixed, and so a least one.`;
    return proof && joinProofs(proof, argument(finite));
  }
  const least = sampledValues(region, expression).reduce(Q.min, Q.ONE);
  if (Q.sign(least) <= 0) return undefined;
  const limit = number(Q.of(1, 1000n * Q.ceil(Q.reciprocal(least))));
  const description = `${capitalised(subject)} is at least ${print(limit)} ${inWords}.`;
  return establish(region, compare(expression, ">=", limit), description, context);
}

/** Proves that the expression is at least 0, or with the relation `<=` at most 0. */
export async function proveSign(
  subject: string,
  expression: Expression,
  relation: "<=" | ">=",
  { region, inWords }: Pick<Place, "region" | "inWords">,
  context: Context,
): Promise<Proof | undefined> {
  const goal = compare(expression, relation, ZERO);
  const description = `${capitalised(subject)} is not ${relation === ">=" ? "negative" : "positive"} ${inWords}.`;
  if (!isEvident(goal, region.variables)) return establish(region, goal, description, context);
  const claim = { variables: region.variables, assumption: region.condition, goal };
  return provedStep(description, claim, { provers: [] });
}

/** Somewhat above every sampled magnitude. */
export function guessedLimit(region: Region, expression: Expression): Q.Rational {
  return Q.of(16n * Q.ceil(sampledValues(region, expression).map(Q.abs).reduce(Q.max, Q.ONE)));
}

function capitalised(words: string): string {
  return words[0]!.toUpperCase() + words.slice(1);
}
