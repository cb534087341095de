/** The polynomial equations that some states satisfy, from the linear dependencies among their monomials, and their congruences. */
import { pairsOf } from "../../../algebra/collections";
import { compare, type Condition } from "../../../algebra/condition";
import { rationalValue, type Valuation } from "../../../algebra/evaluate";
import { expressionOf } from "../../../algebra/expand";
import { add, number, remainder, subtract, variable, type Expression } from "../../../algebra/expression";
import * as P from "../../../algebra/polynomial";
import * as Q from "../../../algebra/rational";
import { Echelon, fractionOf, reduce, residueOf } from "../../../provers/linear-systems/modular";

/** Degree by degree, as in the Buchberger-Möller algorithm: no multiple of a monomial that is solved for is tried. */
export function equalitiesAmong(states: readonly Valuation[], highestDegree: number): Condition[] {
  const names = [...states[0]!.keys()];
  const stride = Math.ceil(states.length / MOST_STATES);
  const rows = states
    .filter((_, index) => index % stride === 0)
    .map((state) => new Map([...state].map(([name, value]) => [name, residueOf(value)])))
    .filter((row) => ![...row.values()].includes(NaN));
  // A variable that was seen with few values is a root of some polynomial, which says nothing of other runs.
  const counts = new Map(names.map((name) => [name, new Set(rows.map((row) => row.get(name))).size]));
  const equalities: Condition[] = [];
  let free: P.Monomial[] = [[]];
  for (let degree = 1; degree <= highestDegree; degree++) {
    const keys = new Set(free.map(P.monomialKey));
    const fresh = new Map(
      free
        .flatMap((monomial) => names.map((name) => P.multiplyMonomials(monomial, [[name, 1]])))
        .filter(
          (own) =>
            P.monomialDegree(own) === degree &&
            divisorsOf(own).every((divisor) => keys.has(P.monomialKey(divisor))),
        )
        .map((own) => [P.monomialKey(own), own]),
    );
    const columns = [
      ...free,
      ...[...fresh.values()].filter((own) =>
        own.every(([name, exponent]) => exponent < 2 || exponent + 1 < counts.get(name)!),
      ),
    ];
    // With too few states, equations hold by chance.
    if (columns.length > MOST_MONOMIALS || (degree > 1 && columns.length + SPARE_STATES > rows.length)) break;
    const echelon = new Echelon(columns.length);
    for (const row of rows)
      echelon.insert(Float64Array.from(columns, (monomial) => residueAt(monomial, row)));
    for (let column = free.length; column < columns.length; column++) {
      const equality = !echelon.isPivot(column) && equalityOf(echelon.dependency(column), columns);
      if (equality) equalities.push(equality);
    }
    free = columns.filter((_, column) => echelon.isPivot(column));
  }
  return equalities;
}

const MOST_MONOMIALS = 130;
const MOST_STATES = 500;
const SPARE_STATES = 8;
/** A longer equation of high degree holds by chance, or because a variable has few values. */
const MOST_TERMS = 12;

/** For each variable, and each sum and difference of two, the remainders that it lacks, by the first modulus with some. */
export function residuesAmong(states: readonly Valuation[], names: readonly string[]): Condition[] {
  const lacking = (term: Expression): Condition[] => {
    const values = [...new Set(states.map((state) => rationalValue(term, state)!.numerator))];
    for (const modulus of MODULI.filter((own) => 3 * own <= values.length)) {
      const seen = new Set(values.map((value) => (Number(value % BigInt(modulus)) + modulus) % modulus));
      const residue = remainder(term, number(modulus));
      if (seen.size === 1) return [compare(residue, "==", number([...seen][0]!))];
      const missing = Array.from({ length: modulus }, (_, own) => own).filter((own) => !seen.has(own));
      if (missing.length > 0) return missing.map((own) => compare(residue, "!=", number(own)));
    }
    return [];
  };
  const singles = new Map(names.map((name) => [name, lacking(variable(name))]));
  const pairs = pairsOf(names.filter((name) => singles.get(name)!.length === 0).slice(0, MOST_PAIRED));
  return [
    ...[...singles.values()].flat(),
    ...pairs.flatMap(([a, b]) =>
      [add, subtract].flatMap((combine) => lacking(combine(variable(a), variable(b)))),
    ),
  ];
}

const MODULI = [2, 3, 4, 5, 7];
const MOST_PAIRED = 6;

function divisorsOf(monomial: P.Monomial): P.Monomial[] {
  return monomial.map(([name, exponent], at) =>
    exponent > 1 ? monomial.with(at, [name, exponent - 1]) : monomial.toSpliced(at, 1),
  );
}

function residueAt(monomial: P.Monomial, row: ReadonlyMap<string, number>): number {
  let residue = 1;
  for (const [name, exponent] of monomial)
    for (let times = 0; times < exponent; times++) residue = reduce(residue * row.get(name)!);
  return residue;
}

/** With integer coefficients, and each term on the side where it is positive. */
function equalityOf(
  factors: ReadonlyMap<number, number>,
  columns: readonly P.Monomial[],
): Condition | undefined {
  const terms = [...factors].flatMap(([column, residue]) => {
    const coefficient = fractionOf(residue);
    return coefficient ? { monomial: columns[column]!, coefficient } : [];
  });
  const whole = P.fromTerms(terms);
  if (terms.length < factors.size || (terms.length > MOST_TERMS && P.degree(whole) > 2)) return undefined;
  const side = (sign: number): P.Polynomial =>
    P.scale(
      P.fromTerms(terms.filter(({ coefficient }) => Q.sign(coefficient) === sign)),
      Q.divide(Q.of(sign), Q.abs(P.content(whole))),
    );
  return compare(expressionOf(side(1)), "==", expressionOf(side(-1)));
}
