/** Counterexamples with no closed form, in decimals. */
import * as I from "../../algebra/interval";
import * as Q from "../../algebra/rational";
import type { Claim } from "../../core/claim";
import { isIntegerType, toPoint, type Point } from "../../core/variables";
import { hasSolutionNear, possibleOn, System } from "../intervals/krawczyk";
import { failureOf } from "./point-check";

export const WITNESS_RADIUS = 1e-9;

const DECIMALS = 11;
/** The variables that Newton's method does not move get few digits, if that is near enough. */
const ROUGH_DECIMALS = [2, 5, DECIMALS];
const NEWTON_STEPS = 12;
const GUESS_ERROR = 1e-5;

/** A point within `WITNESS_RADIUS` of which the claim surely fails, from a guess that nearly makes it fail. */
export function enclosedCounterexample(claim: Claim, guess: ReadonlyMap<string, number>): Point | undefined {
  const { variables } = claim;
  const [failure, names] = [failureOf(claim), [...variables.keys()]];
  const start = names.map((name) => guess.get(name) ?? 0);
  if (!start.every((value) => Math.abs(value) < 1e6)) return undefined;
  const around = start.map((value) => I.add(I.of(value), I.of(-GUESS_ERROR, GUESS_ERROR)));
  const comparisons = possibleOn(failure, names, around);
  if (!comparisons) return undefined;
  const system = new System(comparisons, variables);
  for (const decimals of ROUGH_DECIMALS) {
    const values = start.map((value, place) => {
      const pinned = system.pinned.get(names[place]!);
      return pinned
        ? Q.toNumber(pinned)
        : Number(value.toFixed(isIntegerType(variables.get(names[place]!)!) ? 0 : decimals));
    });
    for (let round = 0; round < NEWTON_STEPS; round++) {
      const step = system.linearisedAt(values);
      step?.unknowns.forEach((place, row) => {
        values[place]! -= step.inverse[row]!.reduce(
          (total, factor, at) => total + factor * step.residuals[at]!,
          0,
        );
      });
    }
    if (!values.every((value) => Math.abs(value) < 1e6)) continue;
    const decimal = (name: string, place: number): Q.Rational =>
      system.pinned.get(name) ?? Q.of(Math.round(values[place]! * 10 ** DECIMALS), 10 ** DECIMALS);
    const point = toPoint(new Map(names.map((name, place) => [name, decimal(name, place)])));
    if (hasSolutionNear(failure, variables, point, WITNESS_RADIUS)) return point;
  }
  return undefined;
}
