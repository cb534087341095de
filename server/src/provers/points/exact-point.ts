/** From a floating-point guess to exact points with simple values. */
import { approximate } from "../../algebra/compile";
import { all } from "../../algebra/condition";
import * as E from "../../algebra/expression";
import * as I from "../../algebra/interval";
import * as Q from "../../algebra/rational";
import { substitute } from "../../algebra/traverse";
import { isIntegerType, type Point } from "../../core/variables";
import type { Claim } from "../../core/claim";
import type { Deadline } from "../../core/deadline";
import { placesOf } from "../intervals/box";
import type { Confined } from "../conjunctions/confined";
import { conjunctionsOf, type Conjunction } from "../conjunctions/conjunction";
import type { Region } from "./region";
import { isCounterexample } from "./point-check";
import { pivotsOf, solvedNear } from "./equations";

/** Relative, from the simplest values to the nearest. */
const TOLERANCES = [0.2, 0.03, 3e-3, 1e-4, 1e-6, 1e-9, 1e-13];
/** Where sets touch, the square of a coordinate may be a simple fraction. */
const SQUARE_TOLERANCE = 1e-6;
const LARGEST_SIMPLE_DENOMINATOR = 200n;

/** An exact counterexample near one of the guesses, which lie in a region where the claim fails. */
export function counterexampleNear(
  claim: Claim,
  { variables, comparisons, box }: Region,
  guesses: readonly Float64Array[],
  deadline: Deadline,
): Point | undefined {
  const plain = { variables: claim.variables, signConditions: [], others: [], atoms: new Map(), solved: [] };
  const hasEquation = comparisons.some(({ relation }) => relation === "==");
  const places = placesOf(variables);
  for (const conjunction of hasEquation
    ? conjunctionsOf(all(comparisons), claim.variables, deadline)
    : [plain]) {
    const used = [...conjunction.variables.keys()].map((name) => places.get(name)!);
    const confined = { conjunction, box: used.map((place) => box[place]!) };
    for (const guess of guesses) {
      deadline.check();
      for (const values of exactPointsNear(
        used.map((place) => guess[place]!),
        confined,
      )) {
        const point = counterexampleFrom(values, conjunction, claim);
        if (point) return point;
      }
    }
  }
  return undefined;
}

/** Completes a point of the conjunction with the variables that were solved for, and checks it against the claim. */
export function counterexampleFrom(values: Point, conjunction: Conjunction, claim: Claim): Point | undefined {
  const point = new Map([...claim.variables.keys()].map((name) => [name, values.get(name) ?? E.ZERO]));
  for (const [name, value] of conjunction.solved.toReversed()) point.set(name, substitute(value, point));
  if (!isCounterexample(claim, point)) return undefined;
  return rationalPointsNear(point).find((near) => isCounterexample(claim, near)) ?? point;
}

/** For a point with irrational values, points with fractions in their place, on either side. */
function rationalPointsNear(point: Point): Point[] {
  const irrational = [...point]
    .filter(([, value]) => !E.constantOf(value))
    .map(([name, value]) => [name, approximate(value)] as const);
  if (irrational.length === 0 || !irrational.every(([, value]) => Math.abs(value) < 1e100)) return [];
  return TOLERANCES.slice(0, 5).flatMap((tolerance) =>
    [-1, 1].map((side) => {
      const moved = irrational.map(([name, value]) => {
        const reach = tolerance * Math.max(1, Math.abs(value));
        return [name, E.number(Q.simplestNear(value + side * reach, reach))] as const;
      });
      return new Map([...point, ...moved]);
    }),
  );
}

/** Points near the guess, with a value for each variable of the conjunction. */
export function* exactPointsNear(guess: readonly number[], { conjunction, box }: Confined): Generator<Point> {
  if (!guess.every((value) => Math.abs(value) < 1e100)) return;
  const names = [...conjunction.variables.keys()];
  const pointOf = (values: readonly E.Expression[]): Point =>
    new Map(names.map((name, place) => [name, values[place]!]));
  const pivots = pivotsOf(conjunction);
  const tried = new Set<string>();
  // Small values are first rounded as if they were as large as their side of the box, up to 1.
  for (const floor of [1, 0]) {
    for (const tolerance of TOLERANCES) {
      const values = guess.map((value, place) => {
        if (isIntegerType(conjunction.variables.get(names[place]!)!)) return Q.fromNumber(Math.round(value));
        const reach = tolerance * Math.max(Math.abs(value), floor * Math.min(1, I.width(box[place]!)));
        const side = I.intersect(I.of(value - reach, value + reach), box[place]!);
        return I.isEmpty(side)
          ? Q.fromNumber(value)
          : Q.simplestBetween(Q.fromNumber(side.low), Q.fromNumber(side.high));
      });
      const key = values.map(Q.toString).join();
      if (tried.has(key)) continue;
      tried.add(key);
      const point = pointOf(values.map(E.number));
      yield point;
      if (pivots.length > 0) yield solvedNear(point, pivots);
    }
  }
  const squares = guess.map((value) =>
    Q.simplestNear(value ** 2, SQUARE_TOLERANCE * Math.max(1, Math.abs(value))),
  );
  if (squares.some(({ denominator }) => denominator > LARGEST_SIMPLE_DENOMINATOR)) return;
  const roots = squares.map((square) => E.call("sqrt", [E.number(square)]));
  yield pointOf(roots.map((root, place) => (guess[place]! < 0 ? E.negate(root) : root)));
}
