/** Finds variables that can be replaced by expressions without making a solvable conjunction unsolvable. */
import { all, type Condition } from "../../algebra/condition";
import { definedWhere } from "../../algebra/definedness";
import { expressionOf, type Atoms } from "../../algebra/expand";
import { divide, isTotal, multiply, negate, number, ZERO, type Expression } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import * as P from "../../algebra/polynomial";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { substitute, variablesOf } from "../../algebra/traverse";
import { isIntegerType, type Variables } from "../../core/variables";
import { placesOf } from "../intervals/box";
import { constraintOf, contract, Enclosure } from "../intervals/enclosure";
import { comparisonOf, type SignCondition } from "./sign-condition";

const MOST_SIGN_CONDITIONS = 12;

export interface Replacement {
  readonly values: ReadonlyMap<string, Expression>;
  /** With those values it follows from the rest wherever it is defined. */
  readonly used?: SignCondition;
}

export function replacementIn(
  signConditions: readonly SignCondition[],
  others: readonly Condition[],
  variables: Variables,
  atoms: Atoms,
): Replacement | undefined {
  const realsIn = ({ polynomial }: SignCondition): string[] =>
    [...P.indeterminatesOf(polynomial ?? P.ZERO)].filter(
      (name) => !isIntegerType(variables.get(name) ?? "int"),
    );
  const equations = signConditions.filter(({ relation }) => relation === "==");
  for (const [equation, used] of consequencesOf(equations, atoms)) {
    const name = realsIn(equation).find((candidate) => slopeOf(equation, candidate, atoms));
    if (name !== undefined) return { ...solvedFor(equation, name, atoms), used };
  }
  const slack = others.length === 0 ? slackIn(signConditions, atoms) : [];
  if (slack.length > 0) return { values: new Map(slack.map((name) => [name, ZERO])) };
  // Only for transcendental curves: certificates settle polynomial ones as they are, and inner points are simpler.
  const isCurve = ({ polynomial }: SignCondition): boolean =>
    [...P.indeterminatesOf(polynomial ?? P.ZERO)].some((name) => atoms.has(name));
  for (const equation of equations.filter(isCurve)) {
    const [quotient] = realsIn(equation).flatMap(
      (name) => quotientFor(equation, name, signConditions, variables, atoms) ?? [],
    );
    if (quotient) return quotient;
  }
  if (others.length > 0 || signConditions.length > MOST_SIGN_CONDITIONS || !signConditions.some(isCurve))
    return undefined;
  for (const bound of signConditions.filter(({ relation }) => relation === ">=")) {
    const name = realsIn(bound).find((candidate) => isOnlyBound(bound, candidate, signConditions, atoms));
    if (name !== undefined) return solvedFor(bound, name, atoms);
  }
  return undefined;
}

/**
 * The equations, and then differences of two that cancel a term, as those of two circles leave a line. Each
 * comes with the equation that it can stand in for.
 */
function* consequencesOf(
  equations: readonly SignCondition[],
  atoms: Atoms,
): Generator<[SignCondition, SignCondition]> {
  for (const equation of equations) yield [equation, equation];
  const few = equations.filter(({ polynomial }) => polynomial?.size).slice(0, MOST_SIGN_CONDITIONS);
  for (const [index, first] of few.entries()) {
    const { monomial, coefficient } = P.sortedTerms(first.polynomial!).at(-1)!;
    for (const second of few.slice(index + 1)) {
      const factor = Q.divide(P.coefficientOf(second.polynomial!, monomial), coefficient);
      const polynomial = P.subtract(second.polynomial!, P.scale(first.polynomial!, factor));
      yield [{ expression: expressionOf(polynomial, atoms), relation: "==", polynomial }, second];
    }
  }
}

/** The variables that occur only in squares that are subtracted in inequalities. 0 is their best value. */
function slackIn(signConditions: readonly SignCondition[], atoms: Atoms): string[] {
  const [candidates, needed] = [new Set<string>(), new Set<string>()];
  for (const { polynomial, relation } of signConditions) {
    if (!polynomial) return [];
    for (const { monomial, coefficient } of polynomial.values()) {
      const isLoss =
        relation !== "==" && Q.sign(coefficient) < 0 && monomial.every(([, power]) => power % 2 === 0);
      for (const [name] of monomial) (isLoss && !atoms.has(name) ? candidates : needed).add(name);
    }
  }
  const free = [...candidates].filter((name) => !needed.has(name));
  if (free.length === 0) return [];
  const used = signConditions.flatMap(({ polynomial }) => [...P.indeterminatesOf(polynomial!)]);
  const hidden = variablesOf(
    ...signConditions.map(({ expression }) => definedWhere(expression)),
    ...used.flatMap((name) => atoms.get(name) ?? []),
  );
  return free.filter((name) => !hidden.has(name));
}

/** If all else pushes a variable towards one bound that it may reach, then it can be moved onto that bound. */
function isOnlyBound(
  bound: SignCondition,
  name: string,
  signConditions: readonly SignCondition[],
  atoms: Atoms,
): boolean {
  const directionIn = (signCondition: SignCondition): number => {
    const isPlain =
      signCondition.relation !== "==" && !variablesOf(definedWhere(signCondition.expression)).has(name);
    return Q.sign((isPlain && slopeOf(signCondition, name, atoms)) || Q.ZERO);
  };
  const direction = directionIn(bound);
  const rest = signConditions.filter((other) => other !== bound && variablesOf(other.expression).has(name));
  return direction !== 0 && rest.every((other) => directionIn(other) === -direction);
}

/** Solves `m * x == e` for an x that no constant bounds, where the bounds on m keep it from 0. */
function quotientFor(
  equation: SignCondition,
  name: string,
  signConditions: readonly SignCondition[],
  variables: Variables,
  atoms: Atoms,
): Replacement | undefined {
  const [rest, slope, ...higher] = P.coefficientsIn(equation.polynomial!, name).map((own) =>
    expressionOf(own, atoms),
  );
  if (!slope || higher.length > 0 || !isTotal(equation.expression) || variablesOf(rest!, slope).has(name))
    return undefined;
  const places = placesOf([...variables.keys()]);
  const ranges = signConditions
    .filter(({ expression }) => variablesOf(expression).size === 1)
    .map(comparisonOf);
  const box = contract(
    constraintOf(all(ranges), places),
    [...places].map(() => I.REALS),
  );
  if (!box || I.isBounded(box[places.get(name)!]!) || I.contains(new Enclosure(slope, places).range(box), 0))
    return undefined;
  return { values: new Map([[name, divide(negate(rest!), slope)]]), used: equation };
}

/** The coefficient of a variable that occurs just once, times a constant. */
function slopeOf({ polynomial }: SignCondition, name: string, atoms: Atoms): Q.Rational | undefined {
  const linear = polynomial && P.linearIn(polynomial, name);
  if (!linear) return undefined;
  const terms = [...P.indeterminatesOf(polynomial)].flatMap((other) => atoms.get(other) ?? []);
  return variablesOf(...terms).has(name) ? undefined : linear.slope;
}

function solvedFor(used: SignCondition, name: string, atoms: Atoms): Replacement {
  const scale = Q.divide(Q.MINUS_ONE, slopeOf(used, name, atoms)!);
  const expanded = expressionOf(P.scale(P.coefficientsIn(used.polynomial!, name)[0]!, scale), atoms);
  // Terms that cancel, as in x + log(x) - log(x), may have no value at 0.
  if (variablesOf(definedWhere(used.expression)).has(name))
    return { values: new Map([[name, expanded]]), used };
  // Intervals do better on the shorter form.
  const written = multiply(number(scale), substitute(used.expression, new Map([[name, ZERO]])));
  const value = print(written).length < print(expanded).length ? written : expanded;
  return { values: new Map([[name, value]]), used };
}
