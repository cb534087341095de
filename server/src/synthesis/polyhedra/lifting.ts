/** Makes a curved set a polyhedron in more dimensions, with an axis for each monomial. */
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { literalsOfFact } from "../../provers/arithmetic/facts";
import { sidesOf } from "../../provers/arithmetic/formula";
import { rangeOfMonomial, type Box } from "../../provers/arithmetic/signs-on-box";

export interface Lifting {
  /** Linear in the old and new axes, with the other indeterminates as they were. */
  readonly polynomial: P.Polynomial;
  readonly inequalities: readonly P.Polynomial[];
}

/** Each inequality says that a polynomial in the axes is at least 0. Tangents tie each square to its base. */
export function lifted(
  polynomial: P.Polynomial,
  inequalities: readonly P.Polynomial[],
  isAxis: (name: string) => boolean,
  box: Box,
): Lifting {
  const monomials = new Map<string, P.Monomial>();
  const lift = (whole: P.Polynomial): P.Polynomial =>
    P.fromTerms(
      [...whole.values()].map((term) => {
        const axes = term.monomial.filter(([name]) => isAxis(name));
        if (P.monomialDegree(axes) < 2) return term;
        monomials.set(P.monomialKey(axes), axes);
        const others = term.monomial.filter(([name]) => !isAxis(name));
        return { ...term, monomial: P.multiplyMonomials(others, [[`#${P.monomialKey(axes)}`, 1]]) };
      }),
    );
  const result = { polynomial: lift(polynomial), inequalities: inequalities.map(lift) };
  const constants = inequalities
    .filter((side) => P.degree(side) > 1)
    .map((side) => Q.toNumber(Q.abs(P.coefficientOf(side, []))));
  const radius = Math.ceil(Math.sqrt(Math.min(Number.MAX_VALUE, Math.max(...constants))));
  const ends = [...monomials.values()].flatMap((monomial) =>
    literalsOfFact({
      form: P.fromTerms([{ monomial, coefficient: Q.ONE }]),
      excluded: [],
      ...rangeOfMonomial(monomial, box),
    }).flatMap(sidesOf),
  );
  const squares = [...monomials.values()].flatMap(([first, ...others]) =>
    others.length === 0 && first![1] === 2 ? [first![0]] : [],
  );
  const tangents = squares.flatMap((name) =>
    [-radius, radius].map((touch) =>
      lift(P.power(P.subtract(P.indeterminate(name), P.constant(Q.of(touch))), 2)),
    ),
  );
  return { ...result, inequalities: [...result.inequalities, ...ends.map(lift), ...tangents] };
}
