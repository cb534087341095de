/** The mean of a value over a random choice or a draw. */
import { compare } from "../../algebra/condition";
import type { Atoms } from "../../algebra/expand";
import { constantOf, isTotal, ONE, variable, ZERO } from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import type { Distribution } from "../../core/program";
import type { Variables } from "../../core/variables";
import * as G from "../../algebra/guarded-sum";
import { DRAWN } from "./cases";
import { integrate, isPolynomialInDraw } from "./integrate";
import { isStrictProbability } from "../../program/form/evident";
import { NoClosedForm } from "../../algebra/work";
import type { Outcome } from "../../program/distributions/family";
import { lawOf, outcomesOf } from "../../program/distributions/table";
import { meanOfWaves } from "./waves";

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
      const guarded = G.where(compare(probability, ">", ZERO), partial);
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
  const law = lawOf(distribution);
  if (law.kind === "listed") return over(law.outcomes, post, target);
  const pieces = [...G.assign(post, target, variable(DRAWN), atoms).values()];
  return G.sum(
    pieces.map((piece) => {
      const listed = (most?: number): G.GuardedSum | undefined => {
        const outcomes = outcomesOf(distribution, most);
        return outcomes && over(outcomes, G.fromPieces([piece]), DRAWN);
      };
      const mean =
        (isPolynomialInDraw(piece, atoms) ? undefined : listed()) ??
        integrate(piece, { law, variables, atoms }) ??
        meanOfWaves(piece, law, atoms) ??
        listed(MOST_OUTCOMES) ??
        (law.kind === "integer"
          ? integrate(piece, { law, variables, atoms, allowsSeries: true })
          : undefined);
      if (!mean) throw new NoClosedForm();
      return mean;
    }),
  );
}

const MOST_OUTCOMES = 4096;
