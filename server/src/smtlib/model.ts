/** The values of terms in a model, as SMT-LIB constants. */
import { all, and, any, compare, FALSE, type Condition } from "../algebra/condition";
import { definedWhere } from "../algebra/definedness";
import {
  add,
  constantOf,
  number,
  ONE,
  subtract,
  variable,
  ZERO,
  type Expression,
} from "../algebra/expression";
import * as Q from "../algebra/rational";
import { substitute } from "../algebra/traverse";
import type { Claim } from "../core/claim";
import { holdsAt } from "../provers/points/point-check";
import { variablesIn } from "./assertions";
import type { Decision } from "./decide";
import { conjunctionOf } from "./partitions";
import { printTerm } from "./print-term";
import type { ValueRequest } from "./requests";
import { TYPES, type Quantity, type Value } from "./value";

type Model = Extract<Decision, { kind: "sat" }>;

/** Gives the texts of a counterexample's algebraic values. */
export type AlgebraicSolver = (claim: Claim) => Promise<ReadonlyMap<string, string> | undefined>;

/** Nothing, where a value is open or cannot be written. An irrational value is a `root-obj` if it can be. */
export async function valuesIn(
  found: Model,
  request: ValueRequest,
  algebraic: AlgebraicSolver,
): Promise<string[] | undefined> {
  const closed = found.radius ? [undefined] : request.terms.map(({ value }) => closedForm(value, found));
  const isRational = closed.every((value) => value && constantOf(value));
  const roots = isRational ? undefined : await algebraic(claimNear(found, request));
  if (!roots && closed.includes(undefined)) return undefined;
  return request.terms.map(({ value: { sort } }, place) => {
    const root = roots?.get(nameOf(place));
    if (sort === "Bool") return String(root ? root === "1" : !Q.isZero(constantOf(closed[place] ?? ZERO)!));
    return root ?? printTerm(closed[place] ?? ZERO, { constants: new Map(), pi: "real.pi" }, sort);
  });
}

function closedForm(value: Value, { model }: Model): Expression | undefined {
  const taken = casesOf(value).find(({ guard }) => holdsAt(guard, model));
  const own = taken && substitute(taken.value, model);
  return own && holdsAt(definedWhere(own), model) ? own : undefined;
}

function casesOf(value: Value): Quantity["cases"] {
  if (value.sort !== "Bool") return value.cases;
  return [
    { guard: value.holds, value: ONE },
    { guard: value.fails, value: ZERO },
  ];
}

/** Its counterexamples are the true models at the one that was found, with a variable for each term. */
function claimNear({ model, radius = 0 }: Model, { check, terms }: ValueRequest): Claim {
  const reach = number(Q.fromNumber(radius));
  const near = [...model].map(([name, value]) =>
    and(
      compare(variable(name), ">=", subtract(value, reach)),
      compare(variable(name), "<=", add(value, reach)),
    ),
  );
  const definitions = terms.map(({ value }, place): Condition =>
    any(casesOf(value).map((own) => and(own.guard, compare(variable(nameOf(place)), "==", own.value)))),
  );
  return {
    variables: new Map([
      ...variablesIn(check.constants),
      ...terms.map(({ value }, place) => [nameOf(place), TYPES[value.sort]] as const),
    ]),
    assumption: all([conjunctionOf([...check.assertions, ...check.assumptions]), ...near, ...definitions]),
    goal: FALSE,
  };
}

function nameOf(place: number): string {
  return `term ${place}`;
}
