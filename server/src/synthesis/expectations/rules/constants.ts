/** Guesses of the constants in side conditions. */
import { approximate, compileExpression } from "../../../algebra/compile";
import { rationalValue, type Valuation } from "../../../algebra/evaluate";
import { number, type Expression } from "../../../algebra/expression";
import * as Q from "../../../algebra/rational";
import { substitute } from "../../../algebra/traverse";
import { hasFinitelyManyValues, isBounded } from "../../../program/form/boundedness";
import { toPoint } from "../../../core/variables";
import type { LoopView, Place } from "../../../kernel/loop-view";
import type { Limit } from "../../../kernel/magnitudes";
import { toVector } from "../../../program/states";
import { farSamplesOf, samplesOf } from "./establish";

/** Somewhat above every sampled magnitude, where the form shows no bound. */
export function limitOf(value: Expression, place: Place): Limit {
  return isBounded(value, place.bounds) ? "by form" : sampledLimit(value, place);
}

/** Whether a limit that the near samples suggested is passed far out, which a prover can be slow to find. */
export function isPassedFarOut(limit: Limit, value: Expression, place: Place): boolean {
  if (limit === "by form") return false;
  const [valueAt, most] = [compileExpression(value, [...place.variables.keys()]), approximate(limit)];
  return farSamplesOf(place).some((state) => Math.abs(valueAt(toVector(state, place.variables))) > 2 * most);
}

export function sampledLimit(value: Expression, place: Place): Expression {
  return number(16n * Q.ceil(sampledValues(value, place).map(Q.abs).reduce(Q.max, Q.ONE)));
}

/** Well below every sampled value. Nothing if one is not positive, or if they fade far out. */
export function leastOf(value: Expression, place: Place): Limit | undefined {
  if (hasFinitelyManyValues(value, place.bounds)) return "by form";
  const least = sampledValues(value, place).reduce(Q.min, Q.ONE);
  if (Q.sign(least) <= 0) return undefined;
  const limit = Q.of(1, 1000n * Q.ceil(Q.reciprocal(least)));
  const valueAt = compileExpression(value, [...place.variables.keys()]);
  const fades = farSamplesOf(place).some(
    (state) => valueAt(toVector(state, place.variables)) < Q.toNumber(limit) - ROUNDING,
  );
  return fades ? undefined : number(limit);
}

/** Doubles may be off by this much where large terms cancel. */
const ROUNDING = 1e-9;

/** The expression with the variables that the loop changes fixed as in a state: a guess at a symbolic constant. */
export function atState(value: Expression, state: Valuation, { ranges }: LoopView): Expression {
  return substitute(
    value,
    new Map([...ranges.running.changed].map((name) => [name, number(state.get(name)!)])),
  );
}

function sampledValues(value: Expression, place: Place): Q.Rational[] {
  return samplesOf(place).flatMap((state) => {
    const exact = rationalValue(value, state);
    const rough = exact ? NaN : approximate(substitute(value, toPoint(state)));
    // A tail of a density that is this small is on its way to 0.
    return exact ?? (Number.isFinite(rough) ? Q.simplestNear(rough, 1e-9) : []);
  });
}
