/** A conjunction as polynomial premises, in which atoms such as `sin(x)` are further unknowns. */
import { boundedExpansion } from "../../algebra/bounded-expansion";
import type { Condition } from "../../algebra/condition";
import type { Atoms } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import * as I from "../../algebra/interval";
import { choiceOf } from "../../algebra/piecewise";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { placesOf } from "../intervals/box";
import { constraintOf, Enclosure } from "../intervals/enclosure";
import { factsWhereDefined, isOpaque } from "../opaque-terms/global-facts";
import type { Confined } from "../conjunctions/confined";
import { signConditionOf } from "../conjunctions/sign-condition";
import { atomNamesOf } from "../conjunctions/conjunction";
import { coneProducts } from "./cones";
import type { Premise } from "./check";

/** They hold at every point of the conjunction, after a change of scale in each unknown. */
export function premisesOf({ conjunction, box }: Confined): Premise[] {
  const places = placesOf([...conjunction.variables.keys()]);
  const given = conjunction.signConditions.flatMap(({ polynomial, relation }) =>
    polynomial ? { polynomial, relation } : [],
  );
  const atoms: Atoms = new Map(conjunction.atoms);
  const names = new Set(given.flatMap(({ polynomial }) => [...P.indeterminatesOf(polynomial)]));
  const atomNames = atomNamesOf(conjunction);
  const terms = atomNames.map((name) => atoms.get(name)!);
  const rangeOf = (name: string): I.Interval =>
    new Enclosure(atoms.get(name) ?? E.variable(name), places).range(box);

  /** The parts of a true condition that the box shows to be the only way for it to hold. */
  const forced = (condition: Condition): readonly Condition[] => {
    if (condition.kind !== "or")
      return condition.kind === "and" ? condition.operands.flatMap(forced) : [condition];
    const possible = condition.operands.filter(
      (operand) => constraintOf(operand, places).holdsOn(box) !== false,
    );
    return possible.length === 1 ? forced(possible[0]!) : [];
  };
  const facts = factsWhereDefined(terms.filter(isOpaque))
    .flatMap(forced)
    .flatMap((fact) => {
      const { polynomial, relation } = signConditionOf(fact, atoms) ?? {};
      return polynomial && relation ? { polynomial, relation } : [];
    });
  const meanings = atomNames.flatMap((name) => meaningOf(name, rangeOf(name), atoms));
  const products = coneProducts(given, [...places.keys()], (name) => rangeOf(name).low >= 0);

  const scales = new Map<string, P.Polynomial>();
  for (const name of names) {
    const size = I.magnitude(rangeOf(name));
    if (!(size > 1e-30 && size < 1e30) || (size > 1 / 4 && size < 4)) continue;
    scales.set(name, P.scale(P.indeterminate(name), powerOfTwoNear(size)));
  }
  return [...given, ...meanings, ...facts, ...products]
    .filter(({ polynomial }) => P.constantOf(polynomial) === undefined)
    .map(({ polynomial, relation }) => ({
      polynomial: normalised(scales.size > 0 ? P.substitute(polynomial, scales) : polynomial),
      relation,
    }));
}

/** What is known of an atom that is defined. */
function meaningOf(name: string, range: I.Interval, atoms: Atoms): Premise[] {
  const [atom, self] = [atoms.get(name)!, P.indeterminate(name)];
  const expanded = (part: E.Expression): P.Polynomial[] => [boundedExpansion(part, atoms) ?? []].flat();
  const atLeastZero = (polynomial: P.Polynomial): Premise => ({ polynomial, relation: ">=" });
  const premises = [range, I.negate(range)].flatMap(({ low }, side) => {
    if (!(Math.abs(low) < 1e30)) return [];
    const bound = Q.simplestBetween(Q.fromNumber(low - 1e-6 * Math.abs(low)), Q.fromNumber(low));
    return atLeastZero(P.subtract(side === 0 ? self : P.negate(self), P.constant(bound)));
  });
  if (atom.kind === "quotient") {
    for (const divisor of expanded(atom.divisor))
      premises.push({ polynomial: P.subtract(P.multiply(self, divisor), P.ONE), relation: "==" });
  }
  const choice = choiceOf(atom);
  if (choice) {
    const gaps = choice.options
      .flatMap(expanded)
      .map((option) => (choice.relation === "<=" ? P.subtract(option, self) : P.subtract(self, option)));
    premises.push(...gaps.map(atLeastZero));
    if (choice.options.length === 2 && gaps.length === 2)
      premises.push({ polynomial: gaps.reduce(P.multiply), relation: "==" });
  }
  return premises;
}

/** A positive multiple whose largest coefficient is near 1. */
function normalised(polynomial: P.Polynomial): P.Polynomial {
  const largest = [...polynomial.values()].map(({ coefficient }) => Q.abs(coefficient)).reduce(Q.max);
  const size = Q.toNumber(largest);
  return P.scale(polynomial, Q.reciprocal(size > 1e-300 && size < 1e300 ? powerOfTwoNear(size) : largest));
}

function powerOfTwoNear(size: number): Q.Rational {
  return Q.power(Q.of(2), Math.round(Math.log2(size)));
}
