/** Definite sums in closed form, term by term. A result has a value wherever all the terms have. */
import { and, compare } from "../condition";
import { expand, expressionOf, type Atoms } from "../expand";
import * as E from "../expression";
import type { Expression } from "../expression";
import { simplify } from "../guarded-sum";
import * as P from "../polynomial";
import { exactQuotient } from "../polynomial-division";
import { print } from "../print";
import { mentions } from "../queries";
import * as Q from "../rational";
import { at, coefficientsOf, isZero, raised, termOf, termsIn, type Span, type Term } from "./integrand";

/** Integer ends with low <= high. */
export interface IntegerSpan extends Span {
  readonly low: Expression;
  /** A base that is known to lie in [0, 1), such as the chance that a geometric draw goes on. */
  readonly fading?: Expression;
}

/** The sum of k^order from 0 to k - 1. Differences of k^(order + 1) telescope, which gives it from the lower ones. */
export function powerSum(order: number, name: string): P.Polynomial {
  const k = P.indeterminate(name);
  const step = P.coefficientsIn(P.power(P.add(k, P.ONE), order + 1), name);
  while (powerSums.length < order) powerSum(powerSums.length, "k");
  const own = (lower: number): P.Polynomial => P.substitute(powerSums[lower]!, new Map([["k", k]]));
  if (order < powerSums.length) return own(order);
  const lower = powerSums.map((_, index) => P.multiply(own(index), step[index]!));
  const total = P.scale(P.subtract(P.power(k, order + 1), P.sum(lower)), Q.of(1, order + 1));
  powerSums.push(P.substitute(total, new Map([[name, P.indeterminate("k")]])));
  return total;
}

const powerSums: P.Polynomial[] = [];

/** Of polynomials times a geometric sequence, a harmonic number, or the reciprocal of a rising integer. */
export function sumOfTerm(term: Term, span: IntegerSpan): Expression | undefined {
  const { name, low, high } = span;
  const { coefficient, degree, logarithm, powers } = term;
  const [power, ...others] = powers;
  if (!power && isZero(logarithm))
    return high && E.multiply(coefficient, sumOfPolynomial(raised(E.variable(name), degree), span));
  if (!powers.some(({ base }) => mentions(base, name))) return sumOfGeometric(term, span);
  if (!high || others.length > 0 || !isZero(logarithm)) return undefined;
  const { base, exponent } = power!;
  const isHarmonic = base.kind === "call" && base.name === "harmonic" && print(exponent) === "1";
  const [offset, slope] = coefficientsOf(isHarmonic ? base.operands[0]! : base, name, 1) ?? [];
  if (offset && print(slope!) === "-1") {
    const mirrored = termsIn(at(termOf(term, name), name, E.negate(E.variable(name))), name);
    const sums = mirrored.map((own) => sumOfTerm(own, { ...span, low: E.negate(high), high: E.negate(low) }));
    return sums.every((own) => own !== undefined) ? E.sum(sums) : undefined;
  }
  if (!offset || print(slope!) !== "1") return undefined;
  const harmonic = (end: Expression): Expression => E.call("harmonic", [E.add(end, offset)]);
  const k = E.variable(name);
  if (isHarmonic) {
    // By parts, with the antidifference that is 0 where the operand is.
    const plain = expressionOf(powerSum(degree, name));
    const antidifference = E.subtract(plain, at(plain, name, E.negate(offset)));
    const rest = quotientOf(at(antidifference, name, E.add(k, E.ONE)), E.add(k, offset, E.ONE));
    const part = (end: Expression): Expression => E.multiply(at(antidifference, name, end), harmonic(end));
    return (
      rest &&
      E.multiply(
        coefficient,
        E.subtract(part(E.add(high, E.ONE)), E.add(part(low), sumOfPolynomial(rest, span))),
      )
    );
  }
  const isCounting = and(
    compare(E.call("floor", [offset]), "==", offset),
    compare(E.add(low, offset), ">", E.ZERO),
  );
  const residue = raised(E.negate(offset), degree);
  const whole =
    print(exponent) === "-1" &&
    span.isKnown(isCounting) &&
    quotientOf(E.subtract(raised(k, degree), residue), base);
  if (!whole) return undefined;
  const reciprocals = E.subtract(harmonic(high), harmonic(E.subtract(low, E.ONE)));
  return E.multiply(coefficient, E.add(sumOfPolynomial(whole, span), E.multiply(residue, reciprocals)));
}

function sumOfPolynomial(polynomial: Expression, { name, low, high }: IntegerSpan): Expression {
  const terms = coefficientsOf(polynomial, name)!.map((coefficient, order) =>
    E.multiply(coefficient, expressionOf(powerSum(order, name))),
  );
  return E.subtract(at(E.sum(terms), name, E.add(high!, E.ONE)), at(E.sum(terms), name, low));
}

function quotientOf(dividend: Expression, divisor: Expression): Expression | undefined {
  const atoms: Atoms = new Map();
  const quotient = exactQuotient(expand(dividend, atoms), expand(divisor, atoms));
  return quotient && expressionOf(quotient, atoms);
}

/** For a term whose powers have fixed bases, the factor by which each of them grows from one index to the next. */
export function ratiosOf({ logarithm, powers }: Term, { name, isKnown }: Span): Expression[] | undefined {
  const ratios = powers.map(({ base, exponent }) => {
    const slope = E.constantOf(coefficientsOf(exponent, name, 1)?.[1] ?? E.variable(name));
    if (!slope || mentions(base, name)) return undefined;
    const isSafe = Q.isInteger(slope)
      ? Q.sign(slope) > 0 || isKnown(compare(base, "!=", E.ZERO))
      : isKnown(compare(base, ">", E.ZERO));
    return isSafe ? E.power(base, E.number(slope)) : undefined;
  });
  const rate = coefficientsOf(logarithm, name, 1)?.[1];
  return rate && ratios.every((ratio) => !!ratio) ? [...ratios, E.call("exp", [rate])] : undefined;
}

/** The antidifference of p(k) r^k is q(k) r^k, where r q(k + 1) - q(k) = p(k). */
function sumOfGeometric(term: Term, span: IntegerSpan): Expression | undefined {
  const { name, low, high, isKnown, fading } = span;
  const ratios = ratiosOf(term, span);
  if (!ratios) return undefined;
  const ratio = simplify(E.product(ratios));
  const within = (value: Expression, relation: "<" | "<="): boolean =>
    isKnown(and(compare(value, relation, E.ONE), compare(E.number(-1), relation, value)));
  const place = fading ? ratios.findIndex((own) => print(simplify(own)) === print(simplify(fading))) : -1;
  const fades =
    within(E.product(ratios), "<") || (place >= 0 && within(E.product(ratios.toSpliced(place, 1)), "<="));
  if (!high && !fades) return undefined;
  const k = E.variable(name);
  const sequenceAt = (end: Expression): Expression => at(termOf({ ...term, degree: 0 }, name), name, end);
  const flat = (): Expression => E.multiply(sequenceAt(low), sumOfPolynomial(raised(k, term.degree), span));
  if (print(ratio) === "1") return flat();
  // With D the forward difference, q = p / (r - 1) - r / (r - 1) * Dq.
  const parts: Expression[] = [];
  for (let step = 0, difference = raised(k, term.degree); step <= term.degree; step++) {
    parts.push(
      E.divide(
        E.multiply(raised(E.negate(ratio), step), difference),
        E.power(E.subtract(ratio, E.ONE), step + 1),
      ),
    );
    difference = simplify(E.subtract(at(difference, name, E.add(k, E.ONE)), difference));
  }
  const last = high
    ? E.multiply(ratio, at(E.sum(parts), name, E.add(high, E.ONE)), sequenceAt(high))
    : E.ZERO;
  const steep = E.subtract(last, E.multiply(at(E.sum(parts), name, low), sequenceAt(low)));
  if (fades || isKnown(compare(ratio, "!=", E.ONE))) return steep;
  return E.add(
    E.multiply(E.bracket(compare(ratio, "!=", E.ONE)), steep),
    E.multiply(E.bracket(compare(ratio, "==", E.ONE)), flat()),
  );
}
