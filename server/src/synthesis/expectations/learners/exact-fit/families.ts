/** Families of templates with pieces, powers and divisors, as far as sampled states tell them apart. */
import { pairsOf } from "../../../../algebra/collections";
import { compileExpression } from "../../../../algebra/compile";
import { all, and, compare, not, type Condition } from "../../../../algebra/condition";
import { holds, type Valuation } from "../../../../algebra/evaluate";
import * as E from "../../../../algebra/expression";
import type { Expression } from "../../../../algebra/expression";
import { print } from "../../../../algebra/print";
import { rememberedByValue } from "../../../../algebra/queries";
import { Echelon } from "../../../../provers/linear-systems/modular";
import { toVector } from "../../../../program/states";
import { conservedQuantities } from "./conserved";
import type { Pieces } from "./pieces";
import type { Powers } from "./powers";
import type { Subject } from "./subject";
import { controlNames, POLYNOMIALS, timesEach, type Family, type Multiplier } from "./templates";

export function richFamilies(
  subject: Subject,
  pieces: Pieces,
  powers: Powers,
  states: readonly Valuation[],
): Family[] {
  const { visible, hidden, visibleTerms, hiddenTerms, shiftedTerms } = pieces;
  const flags = controlNames(subject).filter((name) => subject.task.variables.get(name) === "bool");
  const known = flags.map((flag) => compare(E.variable(flag), "==", E.ONE));
  const indicatorOf = rememberedByValue(
    (condition: Condition) =>
      new Float64Array(states.map((state) => Number(holds(condition, state) === true))),
  );
  /** Those whose brackets, on the states, are no combination of 1, the flags and earlier ones. */
  const independent = (conditions: readonly Condition[]): Condition[] => {
    if (conditions.length === 0) return [];
    const echelon = new Echelon(states.length);
    const isNew = (condition: Condition): boolean => echelon.insert(indicatorOf(condition).slice());
    [all([]), ...known].forEach(isNew);
    return conditions.filter(isNew);
  };
  const shown = independent(visible);
  const everyBoundary = independent([...shown, ...hidden]);
  const withPowers = powerMultipliers(subject, powers.terms, states);
  const familiesOf = (conditions: readonly Condition[], terms: readonly Expression[]): Multiplier[][] => {
    const regions = independent(conditions);
    const plain = [...oneAnd(terms), ...regions.map(regionMultiplier)];
    return [plain, [...timesEach(oneAnd(visibleTerms), plain), ...withPowers(regions)]];
  };
  const multiplierSets = [
    ...familiesOf([], hiddenTerms),
    ...familiesOf(pieces.periodic, []),
    ...familiesOf([], []),
    oneAnd([...visibleTerms, ...shiftedTerms]),
    ...familiesOf(shown, []),
    ...familiesOf(powers.regions, []),
    ...familiesOf(withConjunctions(shown), []),
    ...familiesOf(everyBoundary, hiddenTerms),
    ...familiesOf(withConjunctions(everyBoundary), hiddenTerms),
  ];
  const quotients = quotientFamilies(conservedQuantities(subject, states), powers, visibleTerms);
  const byKey = new Map(
    multiplierSets.map((multipliers) => [multipliers.map(({ factor }) => print(factor)).join(), multipliers]),
  );
  return [
    ...[...byKey.values()].map((multipliers) => ({
      ...POLYNOMIALS,
      multipliers,
      ...(multipliers.length > 1 && { highestDegree: HIGHEST_DEGREE }),
    })),
    ...quotients,
    ...quotients.map((family) => ({
      ...family,
      multipliers: timesEach(family.multipliers, [
        ...POLYNOMIALS.multipliers,
        ...shown.map(regionMultiplier),
      ]),
      highestDegree: 2,
    })),
  ];
}

export function regionMultiplier(condition: Condition): Multiplier {
  return { factor: E.bracket(condition), growth: 0 };
}

const HIGHEST_DEGREE = 4;
const MOST_CONJOINED = 12;
const MOST_IN_TRIPLES = 5;
const MOST_CONSTANTS = 4;

/** The multiplier 1, and one for each term. */
function oneAnd(terms: readonly Expression[]): Multiplier[] {
  return [...POLYNOMIALS.multipliers, ...terms.map((factor) => ({ factor, growth: 0 }))];
}

/** Each power by itself and in each region: on the side of it where the power fades, if there is one. */
function powerMultipliers(
  { space: { variables } }: Subject,
  powers: readonly Expression[],
  states: readonly Valuation[],
): (regions: readonly Condition[]) => Multiplier[] {
  const exploding = powers.map((power) => {
    const valueAt = compileExpression(power, [...variables.keys()]);
    return states.filter((state) => Math.abs(valueAt(toVector(state, variables))) > 10);
  });
  return (regions) =>
    powers.flatMap((power, index) =>
      [all([]), ...regions].map((region) => {
        const sides = region.kind === "truth" ? [region] : [region, not(region)];
        const calm = sides.find((side) => !exploding[index]!.some((state) => holds(side, state)));
        return { factor: E.multiply(E.bracket(calm ?? region), power), growth: calm ? -1 : 1 };
      }),
    );
}

function withConjunctions(conditions: readonly Condition[]): Condition[] {
  const few = conditions.slice(0, MOST_CONJOINED);
  const triples =
    few.length > MOST_IN_TRIPLES
      ? []
      : few.flatMap((first, index) => pairsOf(few.slice(index + 1)).map((pair) => and(first, ...pair)));
  return [...conditions, ...pairsOf(few).map(all), ...triples];
}

/** Divisors over what the loop never changes, such as the goal of a gambler. */
function quotientFamilies(
  constants: readonly Expression[],
  { spans, terms }: Powers,
  visibleTerms: readonly Expression[],
): Family[] {
  if (constants.length === 0 || constants.length > MOST_CONSTANTS) return [];
  const linear = [E.ONE, ...constants];
  const products = pairsOf(constants).map((pair) => E.product(pair));
  const quadratic = [...linear, ...constants.map((constant) => E.power(constant, 2)), ...products];
  const multipliers = oneAnd([...(spans.length > 0 ? [] : terms), ...visibleTerms]);
  return [
    ...[linear, quadratic].map((divisors) => ({ multipliers, divisors, highestDegree: HIGHEST_DEGREE })),
    ...spans.flatMap(({ inside, across }) => {
      const square = E.power(across, 2);
      return [
        { multipliers: oneAnd([inside, across]), divisors: [E.ONE, across], highestDegree: 2 },
        {
          multipliers: oneAnd([inside, across, E.multiply(inside, across), square]),
          divisors: [E.ONE, across, square],
          highestDegree: 2,
        },
      ];
    }),
  ];
}
