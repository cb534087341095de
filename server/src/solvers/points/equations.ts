/** Moves a point onto a system's equations exactly, by solving each of them for one variable with a root. */
import { approximate } from "../../algebra/compile";
import { expressionOf } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { substitute, variablesOf } from "../../algebra/traverse";
import { isIntegerType, type Point } from "../../core/variables";
import type { Requirement } from "../systems/requirement";
import type { System } from "../systems/system";

/** An equation as a polynomial in one variable: of degree 1 or 2, or with just one power of it. */
export interface Pivot {
  readonly name: string;
  readonly coefficients: readonly E.Expression[];
}

/** In the order of solving: no equation mentions the variable of a later one. */
export function pivotsOf(system: System): Pivot[] {
  const equations = new Map(
    system.requirements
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
        .flatMap((name) => pivotOf(equation, name, system) ?? [])
        .sort((a, b) => a.coefficients.length - b.coefficients.length);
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
  for (const { name, coefficients } of pivots) {
    const known = coefficients.map((coefficient) => substitute(coefficient, point));
    point.set(name, rootNear(known, approximate(point.get(name)!)));
  }
  return point;
}

function pivotOf({ polynomial }: Requirement, name: string, { variables, atoms }: System): Pivot | undefined {
  const parts = P.coefficientsIn(polynomial!, name);
  const isSolvable = parts.length <= 3 || parts.slice(1, -1).every(({ size }) => size === 0);
  if (parts.length < 2 || !isSolvable || isIntegerType(variables.get(name)!)) return undefined;
  const coefficients = parts.map((part) => expressionOf(part, atoms));
  return variablesOf(...coefficients).has(name) ? undefined : { name, coefficients };
}

function rootNear(coefficients: readonly E.Expression[], guess: number): E.Expression {
  const degree = coefficients.length - 1;
  const ratio = E.divide(E.negate(coefficients[0]!), coefficients[degree]!);
  if (degree === 1) return ratio;
  if (degree === 2) {
    const middle = E.divide(coefficients[1]!, E.multiply(E.number(-2), coefficients[2]!));
    const spread = E.call("sqrt", [E.add(E.power(middle, 2), ratio)]);
    return guess >= approximate(middle) ? E.add(middle, spread) : E.subtract(middle, spread);
  }
  const size = E.power(guess < 0 && degree % 2 === 1 ? E.negate(ratio) : ratio, E.number(Q.of(1, degree)));
  return guess < 0 ? E.negate(size) : size;
}
