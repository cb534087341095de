/** The mean of a value over a random choice or a draw. */
import { compare } from "../../algebra/condition";
import type { Atoms } from "../../algebra/expand";
import { constantOf, isTotal, number, ONE, subtract, variable, ZERO } from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import type { Distribution, Outcome } from "../../core/program";
import type { Variables } from "../../core/variables";
import * as G from "../../algebra/guarded-sum";
import { DRAWN, integrate, isPolynomialInDraw } from "./integrate";
import { isStrictProbability } from "./evident";
import { NoClosedForm } from "../../algebra/work";

export interface Branch {
  readonly probability: Expression;
  readonly value: G.GuardedSum;
}

/** A branch of probability 0 adds nothing, even where its value is undefined. */
export function mix(branches: readonly Branch[], variables: Variables, atoms: Atoms): G.GuardedSum {
  return G.sum(
    branches.map(({ probability, value }) => {
      const weighted = (part: G.GuardedSum): G.GuardedSum =>
        G.multiply(G.fromExpression(probability, atoms), part);
      if (constantOf(probability) || isStrictProbability(probability, variables)) return weighted(value);
      const partial = G.filter(
        value,
        (guardsKey, monomialKey, { monomial }) =>
          monomial.some(([name]) => !isTotal(atoms.get(name) ?? ONE)) &&
          !branches.every((other) => G.hasTerm(other.value, guardsKey, monomialKey)),
      );
      const guarded = G.where(compare(probability, ">", ZERO), partial, atoms);
      return weighted(G.sum([G.subtract(value, partial), guarded]));
    }),
  );
}

export function meanOverDraw(
  post: G.GuardedSum,
  target: string,
  distribution: Distribution,
  variables: Variables,
  atoms: Atoms,
): G.GuardedSum {
  const over = (outcomes: readonly Outcome[], value: G.GuardedSum, name: string): G.GuardedSum =>
    mix(
      outcomes.map((outcome) => ({ ...outcome, value: G.assign(value, name, outcome.value, atoms) })),
      variables,
      atoms,
    );
  if (distribution.kind === "bernoulli" || distribution.kind === "weighted") {
    return over(outcomesOf(distribution)!, post, target);
  }
  const pieces = [...G.assign(post, target, variable(DRAWN), atoms).values()];
  return G.sum(
    pieces.map((piece) => {
      const listed = (most: number): G.GuardedSum | undefined => {
        const outcomes = outcomesOf(distribution, most);
        return outcomes && over(outcomes, G.fromPieces([piece]), DRAWN);
      };
      const mean =
        (isPolynomialInDraw(piece, atoms) ? undefined : listed(FEW_OUTCOMES)) ??
        integrate(piece, distribution, variables, atoms) ??
        listed(MOST_OUTCOMES);
      if (!mean) throw new NoClosedForm();
      return mean;
    }),
  );
}

/** The outcomes of a discrete distribution; of `uniform_int`, only with constant ends and at most `most` values. */
export function outcomesOf(distribution: Distribution, most = FEW_OUTCOMES): readonly Outcome[] | undefined {
  if (distribution.kind === "weighted") return distribution.outcomes;
  if (distribution.kind === "bernoulli") {
    return [
      { value: ONE, probability: distribution.probability },
      { value: ZERO, probability: subtract(ONE, distribution.probability) },
    ];
  }
  if (distribution.kind !== "uniform_int") return undefined;
  const [low, high] = [constantOf(distribution.low), constantOf(distribution.high)];
  if (!low || !high || !Q.isInteger(low) || !Q.isInteger(high)) return undefined;
  const count = Number(high.numerator - low.numerator) + 1;
  if (count < 1 || count > most) return undefined;
  return Array.from({ length: count }, (_, offset) => ({
    value: number(Q.add(low, Q.of(offset))),
    probability: number(Q.of(1, count)),
  }));
}

const FEW_OUTCOMES = 24;
const MOST_OUTCOMES = 4096;
