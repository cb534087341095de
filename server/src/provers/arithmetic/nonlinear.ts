/** Ways to contradict, or to simplify, facts that are not linear. */
import { factor } from "../../algebra/factor";
import * as P from "../../algebra/polynomial";
import { valueAt } from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { isFixed, isLinear, literalsOfFact, nameOf, type Fact, type Facts } from "./facts";
import * as F from "./formula";
import { closed } from "../../algebra/range";
import { signsOnBox, type Box } from "./signs-on-box";
import { relaxedModel, type Constraint, type Model } from "./relaxation";
import { isWorthFactoring } from "./terms";

const MOST_CHANGES_OF_VARIABLE = 3;
const HIGHEST_CHANGED_DEGREE = 10;
const MOST_BOXES = 40;
const MOST_PRODUCTS = 120;

/**
 * Whether the fact fails on the whole box, perhaps after other facts have become sides of the box: under
 * y - x >= 1, put x + s in place of y, with s >= 1.
 */
export function failsOnBox(fact: Fact, facts: Facts): boolean {
  const literals = literalsOfFact(fact);
  let boxesLeft = MOST_BOXES;
  const fails = (form: P.Polynomial, box: Box, others: readonly Fact[], depth: number): boolean => {
    if (boxesLeft-- <= 0) return false;
    facts.terms.budget.spend(4 * form.size * Math.max(1, P.degree(form)));
    const offset = (literal: F.Literal): P.Polynomial => P.constant(P.coefficientOf(literal.polynomial, []));
    if (literals.some((literal) => !(signsOnBox(P.add(form, offset(literal)), box) & literal.signs)))
      return true;
    if (depth === MOST_CHANGES_OF_VARIABLE) return false;
    const slack = `#slack${depth}`;
    return others.some((other, index) =>
      [...P.indeterminatesOf(form)].some((name) => {
        if (boxesLeft <= 0 || !other.form.has(P.monomialKey([[name, 1]]))) return false;
        const value = solvedFor(P.subtract(other.form, P.indeterminate(slack)), name);
        const isSmall = (polynomial: P.Polynomial): boolean =>
          P.degree(polynomial) * P.degree(value!) <= HIGHEST_CHANGED_DEGREE;
        if (!value || !isSmall(form)) return false;
        const changed = (polynomial: P.Polynomial): P.Polynomial =>
          P.mentions(polynomial, (own) => own === name)
            ? P.substitute(polynomial, new Map([[name, value]]))
            : polynomial;
        const rest = (depth + 1 < MOST_CHANGES_OF_VARIABLE ? others.slice(index + 1) : [])
          .filter((later) => isSmall(later.form))
          .map((later) => ({ ...later, form: changed(later.form) }));
        return fails(changed(form), (asked) => (asked === slack ? other : box(asked)), rest, depth + 1);
      }),
    );
  };
  const isSide = (other: Fact): boolean =>
    other !== fact && other.form.size > 1 && !!(other.lower ?? other.upper);
  return fails(fact.form, facts.box, [...facts.byForm.values()].filter(isSide), 0);
}

/** The value of an indeterminate where the polynomial is 0, if it occurs only in a term of its own. */
export function solvedFor(polynomial: P.Polynomial, name: string): P.Polynomial | undefined {
  const linear = P.linearIn(polynomial, name);
  return linear && P.scale(linear.rest, Q.negate(Q.reciprocal(linear.slope)));
}

/** An equation that the linear facts imply without stating it. */
export function impliedEquation(facts: Facts, model: Model): F.Formula | undefined {
  const linear = [...facts.byForm.values()].filter((fact) => isLinear(fact) && !isFixed(fact));
  if (linear.every(({ form }) => form.size === 1)) return undefined;
  for (const { polynomial, signs } of linear.flatMap(literalsOfFact)) {
    if (!(signs & F.ZERO) || !Q.isZero(valueAt(polynomial, model))) continue;
    const strict = facts.copy();
    const isPossible =
      strict.assume({ kind: "literal", polynomial, signs: signs ^ F.ZERO }) && relaxedModel(strict);
    if (!isPossible) return F.literal(polynomial, F.ZERO);
  }
  return undefined;
}

/** The same as a literal, in terms of the signs of its factors, if it has several. */
export function byFactors({ polynomial, signs }: F.Literal, facts: Facts): F.Formula | undefined {
  if (!isWorthFactoring(polynomial)) return undefined;
  facts.terms.budget.spend(20 * polynomial.size);
  const { coefficient, factors } = factor(polynomial);
  if (factors.length === 1 && factors[0]!.exponent === 1) return undefined;
  const each = (wanted: F.Signs): F.Formula[] => factors.map(({ base }) => F.literal(base, wanted));
  const odd = factors.filter(({ exponent }) => exponent % 2 === 1).map(({ base }) => base);
  const hasSign = (index: number, wanted: F.Signs): F.Formula => {
    if (index === odd.length) return F.literal(P.constant(coefficient), wanted);
    const sides = [F.POSITIVE, F.NEGATIVE].filter((side) => side & facts.signsOf(odd[index]!));
    const when = (side: F.Signs): F.Formula =>
      F.connect("and", [
        F.literal(odd[index]!, side),
        hasSign(index + 1, side === F.POSITIVE ? wanted : F.mirrored(wanted)),
      ]);
    return F.connect("or", sides.map(when));
  };
  const strict = signs & F.NOT_ZERO;
  const nonzero = F.connect("and", [
    ...each(F.NOT_ZERO),
    strict === F.NOT_ZERO ? F.TRUE : hasSign(0, strict),
  ]);
  return F.connect("or", [...(signs & F.ZERO ? each(F.ZERO) : []), strict ? nonzero : F.FALSE]);
}

/** Whether the facts and the products of their inequalities have no solution, even with monomials as unknowns. */
export function productsContradict(facts: Facts): boolean {
  const nonlinear = [...facts.byForm.values()].filter((fact) => !isLinear(fact));
  const names = new Set(nonlinear.flatMap(({ form }) => [...P.indeterminatesOf(form)]));
  const highestDegree = Math.max(...nonlinear.map(({ form }) => P.degree(form)));
  const factors = [...names]
    .filter((name) => !facts.byForm.has(F.keyOfName(name)))
    .map((name): Fact => ({ form: P.indeterminate(name), excluded: [], ...facts.box(name) }))
    .concat([...facts.byForm.values()].filter(({ form }) => !P.mentions(form, (name) => !names.has(name))))
    .flatMap(literalsOfFact)
    .filter(({ signs }) => signs !== F.NOT_ZERO)
    .map(({ polynomial, signs }) =>
      signs & F.NEGATIVE
        ? { polynomial: P.negate(polynomial), signs: F.mirrored(signs) }
        : { polynomial, signs },
    );
  const products: Constraint[] = [];
  let layer = factors.map((first, last) => ({ ...first, last }));
  while (layer.length > 0 && products.length < MOST_PRODUCTS) {
    const previous = layer;
    layer = [];
    for (const left of previous) {
      for (let last = left.last; last < factors.length && products.length < MOST_PRODUCTS; last++) {
        const right = factors[last]!;
        if (P.degree(left.polynomial) + P.degree(right.polynomial) > highestDegree) continue;
        const polynomial = facts.terms.multiply(left.polynomial, right.polynomial);
        const signs = (left.signs & right.signs & F.POSITIVE) | ((left.signs | right.signs) & F.ZERO);
        layer.push({ polynomial, signs, last });
        const zero = closed(Q.ZERO);
        products.push({
          form: polynomial,
          lower: { ...zero, isOpen: !(signs & F.ZERO) },
          upper: signs === F.ZERO ? zero : undefined,
        });
      }
    }
  }
  return !relaxedModel(facts, [...nonlinear, ...products]);
}

/** The variables that keep the facts from being linear, those in the most such places first. */
export function nonlinearVariables(facts: Facts): string[] {
  const { terms } = facts;
  const counts = new Map<string, number>();
  for (const { form } of facts.byForm.values()) {
    for (const term of form.values()) {
      const part = P.fromTerms([term]);
      const name = nameOf(part);
      const atom = name === undefined ? undefined : terms.atoms.get(name);
      if (name !== undefined && (!atom || (atom.kind === "floor" && P.degree(atom.operand) < 2))) continue;
      for (const inner of terms.namesUnder([part])) counts.set(inner, (counts.get(inner) ?? 0) + 1);
    }
  }
  return [...counts.keys()]
    .filter((name) => !terms.atoms.has(name))
    .sort((a, b) => counts.get(b)! - counts.get(a)!);
}
