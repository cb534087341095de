/** The monomials through which variables that nothing tests enter an invariant. */
import { expand, monomialExpression, type Atoms } from "../../../../algebra/expand";
import { ONE, sum, type Expression } from "../../../../algebra/expression";
import * as P from "../../../../algebra/polynomial";
import * as Q from "../../../../algebra/rational";
import { partsOf, type Statement } from "../../../../core/program";
import { valueOperandsOf } from "../../../../program/updates";
import type { LoopTask } from "../../task";

/** The monomials in the data that the post and the costs lead to over any number of iterations, if they are few. */
export function monomialsNeeded(
  { loop, post }: LoopTask,
  data: ReadonlySet<string>,
): P.Monomial[] | undefined {
  const atoms: Atoms = new Map();
  const dataPart = (polynomial: P.Polynomial): P.Monomial[] =>
    [...polynomial.values()].map(({ monomial }) => monomial.filter(([name]) => data.has(name)));
  const setOf = (monomials: readonly P.Monomial[]): Monomials =>
    new Map(monomials.map((monomial) => [P.monomialKey(monomial), monomial]));
  const isTooMany = (monomials: Monomials): boolean =>
    monomials.size > MOST_DATA_MONOMIALS ||
    [...monomials.values()].some((monomial) => P.monomialDegree(monomial) > HIGHEST_DATA_DEGREE);
  const replaced = (after: Monomials, target: string, value: Expression): P.Monomial[] => {
    if (!data.has(target)) return [...after.values()];
    const values = new Map([[target, expand(value, atoms)]]);
    return [...after.values()].flatMap((monomial) =>
      dataPart(P.substitute(P.fromTerms([{ monomial, coefficient: Q.ONE }]), values)),
    );
  };
  const before = (statement: Statement, after: Monomials): Monomials => {
    if (isTooMany(after)) return after;
    switch (statement.kind) {
      case "sequence":
        return statement.statements.reduceRight((reached, part) => before(part, reached), after);
      case "assign":
        return setOf(replaced(after, statement.target, statement.value));
      case "draw": {
        // A moment of degree k is a polynomial of degree k in the values that can be drawn.
        const sources = valueOperandsOf(statement).flatMap((value) =>
          dataPart(expand(value as Expression, atoms)),
        );
        const spread = sum([ONE, ...sources.map((monomial) => monomialExpression(monomial))]);
        return setOf(replaced(after, statement.target, spread));
      }
      case "tick":
        return setOf([...after.values(), ...dataPart(expand(statement.cost, atoms))]);
      case "while":
        for (let reached = after; ;) {
          const grown = new Map([...reached, ...before(statement.body, reached)]);
          if (grown.size === reached.size) return grown;
          reached = grown;
        }
      default:
        return new Map(partsOf(statement).flatMap((part) => [...before(part, after)]));
    }
  };
  const needed = before(loop, setOf([[], ...dataPart(expand(post, atoms))]));
  return isTooMany(needed) ? undefined : [...needed.values()].sort(P.compareMonomials);
}

const MOST_DATA_MONOMIALS = 600;
const HIGHEST_DATA_DEGREE = 12;

type Monomials = ReadonlyMap<string, P.Monomial>;
