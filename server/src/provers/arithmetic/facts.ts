/** What one case assumes: a range for each of some forms. Ranges of integers have integer ends. */
import { copyOf } from "../../algebra/collections";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import * as F from "./formula";
import { closed, tighter, type End, type Range } from "../../algebra/range";
import { rangeOnBox, signsAround, signsOnBox, type Box } from "./signs-on-box";
import type { Terms } from "./terms";

export interface Fact extends Range {
  readonly form: P.Polynomial;
  /** Values strictly inside the range that the form does not take. */
  readonly excluded: readonly Q.Rational[];
}

const DIGITS_PER_UNIT_OF_WORK = 32;

export class Facts {
  constructor(
    readonly terms: Terms,
    /** By the key of the form. */
    readonly byForm = new Map<string, Fact>(),
  ) {}

  readonly box: Box = (name) => this.byForm.get(F.keyOfName(name)) ?? this.terms.rangeOf(name);

  copy(): Facts {
    return new Facts(this.terms, copyOf(this.byForm));
  }

  /** Contains every sign that the polynomial can take. It reads one fact and the box, so it is quick. */
  signsOf(polynomial: P.Polynomial): F.Signs {
    const value = P.constantOf(polynomial);
    if (value) return F.signOf(value);

    const { form, key, threshold, scale } = F.shapeOf(polynomial);
    this.terms.budget.spend(polynomial.size + key.length / DIGITS_PER_UNIT_OF_WORK);
    const fact = this.byForm.get(key);
    let signs = fact ? signsAround(fact, threshold) : F.ANY_SIGN;
    if (!Q.isInteger(threshold) && this.terms.hasIntegerTerms(form)) signs &= F.NOT_ZERO;
    // The box is not asked here, so that each side of the hole becomes a range that the simplex method sees.
    if (fact?.excluded.some((other) => Q.equals(other, threshold))) return F.NOT_ZERO;
    if (Q.sign(scale) < 0) signs = F.mirrored(signs);
    return signs === F.POSITIVE || signs === F.NEGATIVE ? signs : signs & signsOnBox(polynomial, this.box);
  }

  /** The same by intervals alone, for a polynomial that is about to be split anyway. */
  roughSignsOf(polynomial: P.Polynomial): F.Signs {
    return signsAround(rangeOnBox(polynomial, this.box), Q.ZERO);
  }

  /** Adds a literal, and returns what is now known of its form, or nothing if that is contradictory. */
  assume({ polynomial, signs }: F.Literal): Fact | undefined {
    const { form, key, threshold, scale } = F.shapeOf(polynomial);
    const allowed = Q.sign(scale) < 0 ? F.mirrored(signs) : signs;
    const earlier = this.byForm.get(key) ?? { excluded: [], ...this.rangeBeforehand(form) };
    const end = { value: threshold, isOpen: !(allowed & F.ZERO) };
    const excluded = allowed === F.NOT_ZERO ? [...earlier.excluded, threshold] : earlier.excluded;
    const isInteger = this.terms.hasIntegerTerms(form);
    const lower = tightened(
      allowed & F.NEGATIVE ? earlier.lower : tighter(earlier.lower, end, 1),
      1,
      excluded,
      isInteger,
    );
    const upper = tightened(
      allowed & F.POSITIVE ? earlier.upper : tighter(earlier.upper, end, -1),
      -1,
      excluded,
      isInteger,
    );
    const order = lower && upper ? Q.compare(lower.value, upper.value) : -1;
    if (order > 0 || (order === 0 && (lower!.isOpen || upper!.isOpen))) return undefined;
    const inside = excluded.filter((value) => signsAround({ lower, upper }, value) & F.ZERO);
    const fact = { form, lower, upper, excluded: inside };
    this.byForm.set(key, fact);
    return fact;
  }

  private rangeBeforehand(form: P.Polynomial): Range {
    const name = nameOf(form);
    return name === undefined ? {} : this.terms.rangeOf(name);
  }
}

/** The literals that say the same as a fact. */
export function literalsOfFact(fact: Fact): F.Literal[] {
  const { form, lower, upper, excluded } = fact;
  const against = (value: Q.Rational, signs: F.Signs): F.Literal => ({
    kind: "literal",
    polynomial: P.subtract(form, P.constant(value)),
    signs,
  });
  if (isFixed(fact)) return [against(lower!.value, F.ZERO)];
  return [
    ...(lower ? [against(lower.value, lower.isOpen ? F.POSITIVE : F.AT_LEAST_ZERO)] : []),
    ...(upper ? [against(upper.value, upper.isOpen ? F.NEGATIVE : F.AT_MOST_ZERO)] : []),
    ...excluded.map((value) => against(value, F.NOT_ZERO)),
  ];
}

export function isFixed({ lower, upper }: Range): boolean {
  return lower !== undefined && upper !== undefined && Q.equals(lower.value, upper.value);
}

export function isLinear({ form }: Fact): boolean {
  return P.degree(form) < 2;
}

/** The indeterminate that a form consists of, if it is just one. */
export function nameOf(form: P.Polynomial): string | undefined {
  if (form.size !== 1) return undefined;
  const { monomial } = form.values().next().value as P.Term;
  return P.monomialDegree(monomial) === 1 ? monomial[0]![0] : undefined;
}

function tightened(
  end: End | undefined,
  inward: 1 | -1,
  excluded: readonly Q.Rational[],
  isInteger: boolean,
): End | undefined {
  if (!end) return undefined;
  const isOpen = end.isOpen || excluded.some((value) => Q.equals(value, end.value));
  if (!isInteger || (!isOpen && Q.isInteger(end.value))) return { value: end.value, isOpen };
  const next = inward > 0 ? Q.floor(end.value) + 1n : Q.ceil(end.value) - 1n;
  return tightened(closed(Q.of(next)), inward, excluded, isInteger);
}
