/**
 * Definite integrals, term by term. A term is integrated only if it is known to converge absolutely, and the result
 * has a value wherever the integrand has one almost everywhere between the ends.
 */
import { compare } from "../condition";
import * as E from "../expression";
import type { Expression } from "../expression";
import { simplify } from "../guarded-sum";
import { print } from "../print";
import { mentions } from "../queries";
import * as Q from "../rational";
import {
  asFraction,
  at,
  cancelled,
  coefficientsOf,
  isZero,
  raised,
  termOf,
  termsIn,
  type Span,
  type Term,
} from "./integrand";

export interface RealSpan extends Span {
  /** A value that is known to be positive, such as the rate at which a density falls. */
  readonly positive?: Expression;
}

/** For ends with low < high. */
export function integral(integrand: Expression, span: RealSpan): Expression | undefined {
  const parts: Expression[] = [];
  for (const term of termsIn(integrand, span.name)) {
    const part = integralOfTerm({ ...term, coefficient: E.ONE }, span);
    if (!part) return undefined;
    parts.push(E.multiply(term.coefficient, part));
  }
  return E.sum(parts);
}

const TWO = E.number(2);

function integralOfTerm(term: Term, span: RealSpan): Expression | undefined {
  const [power, ...others] = term.powers;
  const [c, b, a] = coefficientsOf(term.logarithm, span.name, 2) ?? [];
  if (!c || !b || !a || others.length > 0) return undefined;
  if (!power) return isZero(a) ? ofExponential(term, b, c, span) : ofGaussian(term, E.negate(a), b, c, span);
  const { base, exponent } = power;
  if (!mentions(base, span.name)) {
    const logarithm = E.add(term.logarithm, E.multiply(exponent, E.call("log", [base])));
    return span.isKnown(compare(base, ">", E.ZERO))
      ? integralOfTerm({ ...term, logarithm, powers: [] }, span)
      : undefined;
  }
  if (base.kind === "call" && base.name === "erf" && print(exponent) === "1") {
    const [offset, slope] = coefficientsOf(base.operands[0]!, span.name, 1) ?? [];
    return offset && slope && withErf(term, { a: E.negate(a), b, c }, { offset, slope }, span);
  }
  if (!isZero(term.logarithm) || mentions(exponent, span.name) || !span.low || !span.high) return undefined;
  if (base.kind === "call" && base.name === "log" && print(exponent) === "1")
    return withLogarithm(term.degree, base.operands[0]!, span);
  const [constant, linear, quadratic] = coefficientsOf(base, span.name, 2) ?? [];
  if (!constant || !linear || !quadratic) return undefined;
  if (isZero(quadratic)) return ofLinearPower(term.degree, linear, constant, exponent, span);
  return isZero(linear) && print(exponent) === "1/2"
    ? ofArc(term.degree, E.negate(quadratic), constant, span)
    : undefined;
}

/** The rise of an antiderivative, which must tend to 0 at an infinite end. */
function across(antiderivative: Expression, { name, low, high }: Span): Expression {
  return E.subtract(
    high ? at(antiderivative, name, high) : E.ZERO,
    low ? at(antiderivative, name, low) : E.ZERO,
  );
}

function isPositive(value: Expression, { isKnown, positive }: RealSpan): boolean {
  return (
    isKnown(compare(simplify(value), ">", E.ZERO)) ||
    (!!positive && isKnown(compare(simplify(cancelled(E.subtract(value, positive))), ">=", E.ZERO)))
  );
}

/** Whether exp(b * x) tends to 0 at the infinite ends. */
function fades(b: Expression, span: RealSpan): boolean {
  return (!!span.high || isPositive(E.negate(b), span)) && (!!span.low || isPositive(b, span));
}

/** Of x^degree * exp(b * x + c), for b = 0 and for any other b. */
function antiderivatives(
  { degree, logarithm }: Term,
  b: Expression,
  c: Expression,
  name: string,
): [flat: Expression, steep: Expression] {
  const x = E.variable(name);
  let factor = Q.ONE;
  const terms = Array.from({ length: degree + 1 }, (_, step) => {
    if (step > 0) factor = Q.multiply(factor, Q.of(step - degree - 1));
    return E.divide(E.multiply(E.number(factor), raised(x, degree - step)), E.power(b, step + 1));
  });
  return [
    E.multiply(E.call("exp", [c]), E.number(Q.of(1, degree + 1)), E.power(x, degree + 1)),
    E.multiply(E.call("exp", [logarithm]), E.sum(terms)),
  ];
}

function ofExponential(term: Term, b: Expression, c: Expression, span: RealSpan): Expression | undefined {
  if (!fades(b, span)) return undefined;
  const [flat, steep] = antiderivatives(term, cancelled(b), c, span.name);
  if (isZero(b)) return across(flat, span);
  if (isPositive(b, span) || isPositive(E.negate(b), span)) return across(steep, span);
  const where = (relation: "==" | "!=", own: Expression): Expression =>
    E.multiply(E.bracket(compare(b, relation, E.ZERO)), across(own, span));
  return E.add(where("==", flat), where("!=", steep));
}

/** For exp(-a * x^2 + b * x + c) = height * exp(-a * (x - centre)^2). */
interface Bell {
  readonly a: Expression;
  readonly b: Expression;
  readonly c: Expression;
}

function peakOf({ a, b, c }: Bell): { centre: Expression; height: Expression } {
  const centre = cancelled(E.divide(b, E.multiply(TWO, a)));
  return { centre, height: E.call("exp", [cancelled(E.add(c, E.divide(E.multiply(b, centre), TWO)))]) };
}

/** By parts, each power of x comes from the two below it: 2a I(k) = b I(k-1) + (k-1) I(k-2) + rest(k-1). */
function byDegree(
  degree: number,
  { a, b }: Bell,
  first: Expression,
  rest: (degree: number) => Expression | undefined,
): Expression | undefined {
  let [earlier, last] = [E.ZERO, first];
  for (let own = 0; own < degree; own++) {
    const added = rest(own);
    if (!added) return undefined;
    const next = E.divide(
      E.add(E.multiply(b, last), E.multiply(E.number(own), earlier), added),
      E.multiply(TWO, a),
    );
    [earlier, last] = [last, simplify(next)];
  }
  return last;
}

function ofGaussian(
  term: Term,
  steepness: Expression,
  b: Expression,
  c: Expression,
  span: RealSpan,
): Expression | undefined {
  if (!isPositive(steepness, span)) return undefined;
  const bell = { a: cancelled(steepness), b, c };
  const { centre, height } = peakOf(bell);
  const width = rootOf(E.divide(E.ONE, bell.a));
  const erfAt = (end: Expression | undefined, limit: number): Expression =>
    end ? E.call("erf", [cancelled(E.divide(E.subtract(end, centre), width))]) : E.number(limit);
  const share = E.divide(E.subtract(erfAt(span.high, 1), erfAt(span.low, -1)), TWO);
  const first = E.multiply(height, E.call("sqrt", [E.PI]), width, share);
  return byDegree(term.degree, bell, first, (degree) =>
    E.negate(across(termOf({ ...term, degree }, span.name), span)),
  );
}

function rootOf(positive: Expression): Expression {
  return E.call("sqrt", [cancelled(positive)]);
}

/** Of x^degree * erf(slope * x + offset) times an exponential, or times a bell over the whole line. */
function withErf(
  term: Term,
  bell: Bell,
  { slope, offset }: { slope: Expression; offset: Expression },
  span: RealSpan,
): Expression | undefined {
  const { name } = span;
  const operand = E.add(E.multiply(slope, E.variable(name)), offset);
  const erfSlope = E.divide(
    E.multiply(TWO, slope, E.call("exp", [E.negate(E.power(operand, 2))])),
    E.call("sqrt", [E.PI]),
  );
  const plain = { ...term, powers: [] };
  if (isZero(bell.a)) {
    const isSteep = isPositive(bell.b, span) || isPositive(E.negate(bell.b), span);
    if (!fades(bell.b, span) || !(isSteep || isZero(bell.b))) return undefined;
    const antiderivative = antiderivatives(plain, bell.b, bell.c, name)[isSteep ? 1 : 0];
    const rest = integral(E.multiply(antiderivative, erfSlope), span);
    return rest && E.subtract(across(E.multiply(antiderivative, E.call("erf", [operand])), span), rest);
  }
  if (span.low || span.high || !isPositive(bell.a, span)) return undefined;
  const { centre, height } = peakOf(bell);
  // The operand at the centre over sqrt(1 + slope^2 / a), with both multiplied by the slope's divisor.
  const { numerator, denominator } = asFraction(slope);
  const size = span.isKnown(compare(denominator, ">=", E.ZERO)) ? denominator : E.call("abs", [denominator]);
  const spread = rootOf(E.add(E.power(denominator, 2), E.divide(E.power(numerator, 2), bell.a)));
  const mean = E.call("erf", [E.divide(cancelled(E.multiply(at(operand, name, centre), size)), spread)]);
  const first = E.multiply(height, E.call("sqrt", [E.PI]), rootOf(E.divide(E.ONE, bell.a)), mean);
  const steeper = { ...span, positive: E.add(bell.a, E.power(slope, 2)) };
  return byDegree(term.degree, bell, first, (degree) =>
    integral(E.multiply(termOf({ ...plain, degree }, name), erfSlope), steeper),
  );
}

/** With y = slope * x + offset, the coefficients of x^degree dx in the powers of y. The slope is a number other than 0. */
function inLinear(
  degree: number,
  slope: Expression,
  offset: Expression,
  name: string,
): Expression[] | undefined {
  const x = E.divide(E.subtract(E.variable(name), offset), slope);
  return E.constantOf(slope) && coefficientsOf(E.divide(raised(x, degree), slope), name);
}

/** Of x^degree * y^exponent. A pole is allowed only if it is integrable, or known to lie outside the ends. */
function ofLinearPower(
  degree: number,
  slope: Expression,
  offset: Expression,
  exponent: Expression,
  span: RealSpan,
): Expression | undefined {
  const y = E.add(E.multiply(slope, E.variable(span.name)), offset);
  const sign = [1, -1].find((own) =>
    [span.low!, span.high!].every((end) =>
      isPositive(E.multiply(E.number(own), at(y, span.name, end)), span),
    ),
  );
  const isIntegrable = span.isKnown(compare(exponent, ">", E.number(-1))) || (sign && E.constantOf(exponent));
  const terms = inLinear(degree, slope, offset, span.name)?.map((coefficient, own) => {
    const next = simplify(E.add(exponent, E.number(own + 1)));
    return E.multiply(
      coefficient,
      isZero(next) ? E.call("log", [E.multiply(E.number(sign ?? 1), y)]) : E.divide(raised(y, next), next),
    );
  });
  return isIntegrable ? terms && across(E.sum(terms), span) : undefined;
}

/** Of x^degree * log(y). Its antiderivative tends to 0 with y. */
function withLogarithm(degree: number, y: Expression, span: RealSpan): Expression | undefined {
  const [offset, slope] = coefficientsOf(y, span.name, 1) ?? [];
  const terms =
    offset &&
    slope &&
    inLinear(degree, slope, offset, span.name)?.map((coefficient, own) => {
      const share = E.number(Q.of(1, own + 1));
      return E.multiply(coefficient, share, E.power(y, own + 1), E.subtract(E.call("log", [y]), share));
    });
  return terms && across(E.multiply(E.bracket(compare(y, ">", E.ZERO)), E.sum(terms)), span);
}

/** Of x^degree * sqrt(c - a * x^2). */
function ofArc(degree: number, a: Expression, c: Expression, span: RealSpan): Expression | undefined {
  if (!isPositive(a, span) || !isPositive(c, span)) return undefined;
  const antiderivativeAt = (x: Expression, own: number): Expression => {
    const radicand = cancelled(E.subtract(c, E.multiply(a, E.power(x, 2))));
    const root = E.call("sqrt", [radicand]);
    if (own > 0) {
      const lower = own > 1 ? E.multiply(E.number(own - 1), c, antiderivativeAt(x, own - 2)) : E.ZERO;
      return E.divide(
        E.subtract(lower, E.multiply(raised(x, own - 1), radicand, root)),
        E.multiply(E.number(own + 2), a),
      );
    }
    const sine = cancelled(E.divide(x, rootOf(E.divide(c, a))));
    const angle = /^-?1$/.test(print(sine)) ? E.divide(E.multiply(sine, E.PI), TWO) : E.call("asin", [sine]);
    return E.divide(E.add(E.multiply(x, root), E.divide(E.multiply(c, angle), rootOf(a))), TWO);
  };
  return E.subtract(antiderivativeAt(span.high!, degree), antiderivativeAt(span.low!, degree));
}
