/** Moves a point onto a conjunction's equations exactly, by solving each of them for one variable with a root. */
import { approximate } from "../../algebra/compile";
import { expressionOf } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { substitute, variablesOf } from "../../algebra/traverse";
import { isIntegerType, type Point } from "../../core/variables";
import type { SignCondition } from "../conjunctions/sign-condition";
import type { Conjunction } from "../conjunctions/conjunction";

/** An equation as a polynomial of degree 1 or 2 in `name^stride`. */
export interface Pivot {
  readonly name: string;
  readonly stride: number;
  readonly coefficients: readonly E.Expression[];
}

/** In the order of solving: no equation mentions the variable of a later one. */
export function pivotsOf(conjunction: Conjunction): Pivot[] {
  const equations = new Map(
    conjunction.signConditions
      .filter(({ relation, polynomial }) => relation === "==" && polynomial)
      .map((equation) => [equation, variablesOf(equation.expression)]),
  );
  const pivots: Pivot[] = [];
  for (let before = Infinity; equations.size < before;) {
    before = equations.size;
    for (const [equation, names] of equations) {
      const others = [...equations.values()].filter((other) => other !== names);
      const [pivot] = [...names]
        .filter((name) => !others.some((other) => other.has(name)))
        .flatMap((name) => pivotOf(equation, name, conjunction) ?? [])
        .sort((a, b) => a.stride * (a.coefficients.length - 1) - b.stride * (b.coefficients.length - 1));
      if (!pivot) continue;
      pivots.unshift(pivot);
      equations.delete(equation);
    }
  }
  return pivots;
}

/** Gives each pivot's variable the root that lies nearest to its value. */
export function solvedNear(start: Point, pivots: readonly Pivot[]): Point {
  const point = new Map(start);
  for (const { name, stride, coefficients } of pivots) {
    const known = coefficients.map((coefficient) => substitute(coefficient, point));
    const guess = approximate(point.get(name)!);
    point.set(name, radicalNear(rootNear(known, guess ** stride), stride, guess));
  }
  return point;
}

function pivotOf(
  { polynomial }: SignCondition,
  name: string,
  { variables, atoms }: Conjunction,
): Pivot | undefined {
  const parts = P.coefficientsIn(polynomial!, name);
  const stride = Number(
    parts.reduce((divisor, { size }, power) => (size > 0 ? Q.gcd(divisor, BigInt(power)) : divisor), 0n),
  );
  if (stride === 0 || parts.length > 2 * stride + 1 || isIntegerType(variables.get(name)!)) return undefined;
  const coefficients = parts
    .filter((_, power) => power % stride === 0)
    .map((part) => expressionOf(part, atoms));
  return variablesOf(...coefficients).has(name) ? undefined : { name, stride, coefficients };
}

function rootNear([constant, slope, bend]: readonly E.Expression[], guess: number): E.Expression {
  if (!bend) return E.divide(E.negate(constant!), slope!);
  const middle = E.divide(slope!, E.multiply(E.number(-2), bend));
  const spread = E.call("sqrt", [E.subtract(E.power(middle, 2), E.divide(constant!, bend))]);
  return guess >= approximate(middle) ? E.add(middle, spread) : E.subtract(middle, spread);
}

/** The number with the sign of the guess whose power is given. */
function radicalNear(power: E.Expression, degree: number, guess: number): E.Expression {
  if (degree === 1) return power;
  const radicand = guess < 0 && degree % 2 === 1 ? E.negate(power) : power;
  const size = degree === 2 ? E.call("sqrt", [radicand]) : E.power(radicand, E.number(Q.of(1, degree)));
  return guess < 0 ? E.negate(size) : size;
}
