/** The two kinds of model at a leaf: a sum of features, and a product of their powers. */
import { compileExpression, type Compiled } from "../../../../algebra/compile";
import {
  divide,
  multiply,
  number,
  ONE,
  power,
  product,
  sum,
  type Expression,
} from "../../../../algebra/expression";
import * as Q from "../../../../algebra/rational";
import type { Features } from "../features";
import type { Observation } from "./observations";
import { fitSparsely, PRICE_OF_A_TERM, roundWithin } from "./regression";

export interface Model {
  readonly value: Expression;
  /** The weighted squared error over the observations. */
  readonly error: number;
  /** The error, plus a price for each term and digit. */
  readonly score: number;
}

export type LeafFitter = (observations: readonly Observation[]) => Model;

/** `tolerance` is how many standard errors rounding may move a coefficient. */
export function leafFitter(features: Features, names: readonly string[], tolerance: number): LeafFitter {
  const compiled = (feature: Expression): Feature => ({ feature, at: compileExpression(feature, names) });
  const summands = [ONE, ...features.linear].map(compiled);
  const factors = features.product.map(compiled);
  return (observations) => {
    const factor = fitProduct(factors, observations);
    const models = [summands, ...(factor ? [[compiled(factor)]] : [])].map((terms) =>
      fitSum(terms, observations, tolerance),
    );
    return models.reduce((best, model) => (model.score < best.score ? model : best));
  };
}

interface Feature {
  readonly feature: Expression;
  readonly at: Compiled<number>;
}

function fitSum(
  features: readonly Feature[],
  observations: readonly Observation[],
  tolerance: number,
): Model {
  const usable = columnsOf(features, observations, (value) => value);
  const targets = Float64Array.from(observations, ({ gain }) => gain);
  const weights = Float64Array.from(observations, ({ weight }) => weight);
  const terms = fitSparsely(
    { columns: usable.map(({ values }) => values), targets, weights },
    roundWithin(tolerance),
  );
  const residuals = targets.slice();
  let price = 0;
  for (const { column, coefficient } of terms) {
    const scale = Q.toNumber(coefficient);
    usable[column]!.values.forEach((value, at) => (residuals[at]! -= scale * value));
    price += PRICE_OF_A_TERM + 4 * Math.log2(Number(coefficient.denominator));
  }
  const error = residuals.reduce((total, residual, at) => total + weights[at]! * residual ** 2, 0);
  const value = sum(
    terms.map(({ column, coefficient }) => multiply(number(coefficient), usable[column]!.feature)),
  );
  return { value, error, score: error + price };
}

/** A linear fit in log space, on the gains that are clearly not 0, with whole exponents. */
function fitProduct(
  features: readonly Feature[],
  observations: readonly Observation[],
): Expression | undefined {
  const clear = observations.filter(({ gain, weight }) => gain ** 2 * weight > CLEAR_OF_ZERO ** 2);
  if (clear.length === 0) return undefined;
  const usable = columnsOf(features, clear, Math.log);
  const regression = {
    columns: [...usable.map(({ values }) => values), new Float64Array(clear.length).fill(1)],
    targets: Float64Array.from(clear, ({ gain }) => Math.log(Math.abs(gain))),
    weights: Float64Array.from(clear, ({ gain, weight }) => gain ** 2 * weight),
  };
  const exponents = fitSparsely(regression, (value, _, column) =>
    Math.abs(value) < LARGEST_EXPONENT
      ? Q.fromNumber(column < usable.length ? Math.round(value) : value)
      : Q.ZERO,
  ).filter(({ column }) => column < usable.length);
  const side = (sign: number): Expression =>
    product(
      exponents
        .filter(({ coefficient }) => Q.sign(coefficient) === sign)
        .map(({ column, coefficient }) => power(usable[column]!.feature, number(Q.abs(coefficient)))),
    );
  return divide(side(1), side(-1));
}

const CLEAR_OF_ZERO = 5;
const LARGEST_EXPONENT = 20;

/** The features that have a finite transformed value at every observation. */
function columnsOf(
  features: readonly Feature[],
  observations: readonly Observation[],
  transform: (value: number) => number,
): { feature: Expression; values: Float64Array }[] {
  return features
    .map(({ feature, at }) => ({
      feature,
      values: Float64Array.from(observations, ({ state }) => transform(at(state))),
    }))
    .filter(({ values }) => values.every(Number.isFinite));
}
