/**
 * Conditions on the size of an expression in a place. A constant may depend on the state in which the loop
 * starts, and so on every variable that the loop never changes, but not on the run.
 */
import { and, compare, type Condition } from "../algebra/condition";
import { definedWhere } from "../algebra/definedness";
import { monomialExpression } from "../algebra/expand";
import { isTotal, negate, ZERO, type Expression } from "../algebra/expression";
import { fromExpression, simplifyWhere } from "../algebra/guarded-sum";
import { print } from "../algebra/print";
import { distinct, mentionsAny, mentionsOnly } from "../algebra/queries";
import { atomsForWork, tryClosedForm } from "../algebra/work";
import { hasFinitelyManyValues, isBounded, isBoundedOn } from "../program/form/boundedness";
import type { Place } from "./loop-view";
import { claimed, judged, refusal, type VerificationCondition } from "./verification-condition";

/** A constant, or the word that the expression's form shows that there is one. */
export type Limit = Expression | "by form";

export type Sign = ">=" | "<=";

export function holdsIn(place: Place, goal: Condition, statement: string): VerificationCondition {
  const description = `${statement[0]!.toUpperCase()}${statement.slice(1)} ${place.inWords}.`;
  return claimed(description, { variables: place.variables, assumption: place.condition, goal });
}

/** A value that the calculus has given, or nothing where it gave up. */
type Computed = Expression | undefined;

export function noClosedForm(subject: string): VerificationCondition {
  return refusal(`There is no closed form for ${subject}.`);
}

export function hasSign(subject: string, value: Computed, sign: Sign, place: Place): VerificationCondition {
  if (!value) return noClosedForm(subject);
  const side = sign === ">=" ? "negative" : "positive";
  return holdsIn(place, compare(value, sign, ZERO), `${subject} is not ${side}`);
}

/** The calculus takes it for granted that a quantity has a value. */
export function hasValue(value: Expression, place: Place): VerificationCondition[] {
  if (!mentionsOnly(value, place.variables))
    return [refusal(`${print(value)} is no quantity of the program.`)];
  return isTotal(value)
    ? []
    : [holdsIn(place, definedWhere(value), `the quantity ${print(value)} has a value`)];
}

export function areConstant(place: Place, ...values: Expression[]): VerificationCondition[] {
  return values
    .filter((value) => !isConstant(value, place))
    .map((value) => refusal(`${print(value)} is no constant of the loop.`));
}

export function isPositiveConstant(value: Expression, place: Place): VerificationCondition[] {
  const isPositive = holdsIn(place, compare(value, ">", ZERO), `the constant ${print(value)} is positive`);
  return [...areConstant(place, value), isPositive];
}

export function isBoundedBy(
  limit: Limit,
  subject: string,
  value: Computed,
  place: Place,
): VerificationCondition[] {
  if (!value) return [noClosedForm(subject)];
  if (limit === "by form")
    return byForm("boundedness", `${subject} is bounded`, isBounded(value, place.bounds), value, place);
  const goal = and(compare(negate(limit), "<=", value), compare(value, "<=", limit));
  const statement = `in magnitude, ${subject} is at most ${print(limit)}`;
  return [...areConstant(place, limit), holdsIn(place, goal, statement)];
}

export function hasFloor(floor: Limit, value: Expression, place: Place): VerificationCondition[] {
  const subject = `the quantity ${print(value)}`;
  return floor === "by form"
    ? byForm("boundedness", `${subject} has a floor`, isBoundedOn(-1, value, place.bounds), value, place)
    : isAtLeast(floor, subject, value, place);
}

function isAtLeast(
  floor: Expression,
  subject: string,
  value: Expression,
  place: Place,
): VerificationCondition[] {
  const statement = `${subject} is at least ${print(floor)}`;
  return [...areConstant(place, floor), holdsIn(place, compare(value, ">=", floor), statement)];
}

/** That the expression is at least some positive constant. By form, it is positive and has finitely many values. */
export function staysPositive(
  least: Limit,
  subject: string,
  value: Computed,
  place: Place,
): VerificationCondition[] {
  if (!value) return [noClosedForm(subject)];
  if (least !== "by form")
    return [...isPositiveConstant(least, place), ...isAtLeast(least, subject, value, place)];
  const isFinite = hasFinitelyManyValues(value, place.bounds);
  return [
    holdsIn(place, compare(value, ">", ZERO), `${subject} is positive`),
    ...byForm("finitely many values", `${subject} has finitely many values`, isFinite, value, place),
  ];
}

/** In the place, the expression's magnitude is at most a constant times 1 plus the sum of their magnitudes. */
export function unboundedTerms(
  expression: Expression,
  { condition, bounds }: Place,
): Expression[] | undefined {
  const atoms = atomsForWork();
  const value = tryClosedForm(() => fromExpression(simplifyWhere(condition, expression), atoms));
  if (!value) return undefined;
  const terms = [...value.values()]
    .flatMap(({ polynomial }) => [...polynomial.values()])
    .map(({ monomial }) =>
      monomial.filter((factor) => !isBounded(monomialExpression([factor], atoms), bounds)),
    )
    .filter((monomial) => monomial.length > 0)
    .map((monomial) => monomialExpression(monomial, atoms));
  return distinct(terms);
}

/** A constant needs no judgement. */
function byForm(
  name: string,
  statement: string,
  holds: boolean,
  value: Expression,
  place: Place,
): VerificationCondition[] {
  if (isConstant(value, place)) return [];
  const description = `Once the loop's first state is fixed, ${statement} ${place.inWords}: ${print(value)}.`;
  return [judged(name, description, holds)];
}

function isConstant(value: Expression, { variables, bounds }: Place): boolean {
  return mentionsOnly(value, variables) && !mentionsAny(value, bounds.changed);
}

/** The part of a place where a quantity has reached a threshold. */
export function farOut(quantity: Expression, threshold: Expression, place: Place): Place {
  const isFar = compare(quantity, ">=", threshold);
  return {
    ...place,
    condition: and(place.condition, isFar),
    inWords: `${place.inWords}, if ${print(isFar)}`,
  };
}
