/** From a floating-point guess to exact points with simple values. The caller checks them. */
import { approximate } from "../../algebra/compile";
import { expressionOf } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import * as I from "../../algebra/interval";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { substitute, variablesOf } from "../../algebra/traverse";
import { isIntegerType, type Point } from "../../core/variables";
import type { Box } from "../intervals/enclosure";
import type { System } from "../system";

/** Relative, from the simplest values to the nearest. */
const TOLERANCES = [0.2, 0.03, 3e-3, 1e-4, 1e-6, 1e-9, 1e-13];

/** Points near the guess and inside the box. */
export function* exactPointsNear(guess: readonly number[], system: System, box: Box): Generator<Point> {
  if (!guess.every((value) => Math.abs(value) < 1e300)) return;
  const names = [...system.variables.keys()];
  const pivots = pivotsOf(system);
  const tried = new Set<string>();
  const floors = [1, 0].flatMap((floor) => TOLERANCES.map((tolerance) => ({ floor, tolerance })));
  for (const { floor, tolerance } of floors) {
    const values = guess.map((value, place) => {
      if (isIntegerType(system.variables.get(names[place]!)!)) return Q.fromNumber(Math.round(value));
      const reach = tolerance * Math.max(Math.abs(value), floor * Math.min(1, I.width(box[place]!)));
      const side = I.intersect(I.of(value - reach, value + reach), box[place]!);
      return I.isEmpty(side)
        ? Q.fromNumber(value)
        : Q.simplestBetween(Q.fromNumber(side.low), Q.fromNumber(side.high));
    });
    const key = values.map(Q.toString).join();
    if (tried.has(key)) continue;
    tried.add(key);
    const point = new Map(names.map((name, place) => [name, E.number(values[place]!)]));
    yield point;
    if (pivots.length === 0) continue;
    for (const { name, coefficients } of pivots) {
      const known = coefficients.map((coefficient) => substitute(coefficient, point));
      point.set(name, rootNear(known, guess[names.indexOf(name)]!));
    }
    yield point;
  }
}

/** An equation as a polynomial of degree 1 or 2 in the variable that it is to be solved for. */
interface Pivot {
  readonly name: string;
  readonly coefficients: readonly E.Expression[];
}

/** In the order of solving: no equation mentions the variable of a later one. */
function pivotsOf({ requirements, atoms, variables }: System): Pivot[] {
  const equations = new Set(
    requirements.filter(({ relation, polynomial }) => relation === "==" && polynomial),
  );
  const pivots: Pivot[] = [];
  for (let before = Infinity; equations.size < before;) {
    before = equations.size;
    for (const equation of equations) {
      const elsewhere = variablesOf(
        ...[...equations].filter((other) => other !== equation).map(({ expression }) => expression),
      );
      const [pivot] = [...variablesOf(equation.expression)]
        .filter((name) => !elsewhere.has(name) && !isIntegerType(variables.get(name)!))
        .map((name) => ({
          name,
          coefficients: P.coefficientsIn(equation.polynomial!, name).map((part) => expressionOf(part, atoms)),
        }))
        .filter(
          ({ name, coefficients }) =>
            [2, 3].includes(coefficients.length) && !variablesOf(...coefficients).has(name),
        )
        .sort((a, b) => a.coefficients.length - b.coefficients.length);
      if (!pivot) continue;
      pivots.unshift(pivot);
      equations.delete(equation);
    }
  }
  return pivots;
}

function rootNear([constant, slope, bend]: readonly E.Expression[], guess: number): E.Expression {
  if (!bend) return E.divide(E.negate(constant!), slope!);
  const middle = E.divide(E.negate(slope!), E.multiply(E.number(2), bend));
  const spread = E.call("sqrt", [E.subtract(E.power(middle, 2), E.divide(constant!, bend))]);
  return guess >= approximate(middle) ? E.add(middle, spread) : E.subtract(middle, spread);
}
