/** Validated integration by interval Taylor series: each step encloses a solution, and shows that it exists. */
import { boundedExpansion } from "../../algebra/bounded-expansion";
import { all } from "../../algebra/condition";
import { expressionOf, type Atoms } from "../../algebra/expand";
import {
  divide,
  multiply,
  number,
  power,
  sum,
  variable,
  ZERO,
  type Expression,
} from "../../algebra/expression";
import * as I from "../../algebra/interval";
import { continuousWhere, lieDerivative, smoothWhere } from "../../algebra/smoothness";
import { nodesOf } from "../../algebra/traverse";
import { placesOf, type Box } from "../intervals/box";
import { constraintOf, Enclosure, type Constraint } from "../intervals/enclosure";
import { boxOf, imageOf, type Zonotope } from "./zonotope";

export interface Stride {
  /** Holds the solution throughout the step. */
  readonly tube: Box;
  /** Holds the field throughout the tube. */
  readonly velocity: Box;
  readonly end: Zonotope;
  /** The widest remainder of the series, as a share of what suits its order. */
  readonly strain: number;
}

const HIGHEST_ORDER = 5;
const MOST_NODES_A_VARIABLE = 200;
/** No variable can have this name. */
const STEP = "time step";

export class Integrator {
  private readonly field: readonly Enclosure[];
  /** The highest derivatives of the series. Their slopes give its remainder, so they may have corners. */
  private readonly highest: readonly Enclosure[];
  private readonly series: readonly Enclosure[];
  private readonly order: number;

  /** Nothing, if the field has steps. It mentions only the named variables. */
  static of(equations: ReadonlyMap<string, Expression>, names: readonly string[]): Integrator | undefined {
    const field = names.map((name) => equations.get(name) ?? ZERO);
    const moving = new Set(equations.keys());
    for (const where of [smoothWhere, continuousWhere]) {
      const conditions = field.map((rate) => where(rate, moving));
      if (conditions.every((condition) => condition !== undefined)) {
        const derivatives = where === smoothWhere ? derivativesOf(field, equations) : [field];
        return new Integrator(names, derivatives, constraintOf(all(conditions), placesOf(names)));
      }
    }
    return undefined;
  }

  private constructor(
    names: readonly string[],
    derivatives: readonly (readonly Expression[])[],
    private readonly isRegular: Constraint,
  ) {
    const [places, withStep] = [placesOf(names), placesOf([...names, STEP])];
    this.order = derivatives.length;
    this.field = derivatives[0]!.map((rate) => new Enclosure(rate, places));
    this.highest = derivatives.at(-1)!.map((rate) => new Enclosure(rate, places));
    this.series = names.map((name, place) => {
      const terms = derivatives.map((rates, index) =>
        multiply(divide(power(variable(STEP), index + 1), number(factorial(index + 1))), rates[place]!),
      );
      return new Enclosure(sum([variable(name), ...terms]), withStep);
    });
  }

  /** One step of a length in `length`, from a state that lies in both the set and the box. */
  step(set: Zonotope, length: I.Interval, box: Box = boxOf(set)): Stride | undefined {
    const enclosed = this.tubeFrom(box, I.of(0, length.high));
    if (!enclosed) return undefined;
    const weight = I.divide(I.integerPower(length, this.order + 1), I.of(factorial(this.order + 1)));
    const remainders = this.highest.map((rate) => I.multiply(weight, rateOf(rate, enclosed)));
    const end = imageOf(set, this.series, [length], remainders);
    const widest = Math.max(
      ...remainders.map((side, place) => I.width(side) / (1 + I.magnitude(box[place]!))),
    );
    return end && { ...enclosed, end, strain: widest / (this.order > 2 ? 1e-10 : 1e-7) };
  }

  /** A box that the Picard operator maps into itself holds a solution, by Schauder's theorem. */
  private tubeFrom(start: Box, times: I.Interval): Pick<Stride, "tube" | "velocity"> | undefined {
    const velocityOn = (box: Box): Box => this.field.map((rate) => rate.range(box));
    const swept = (box: Box): Box =>
      velocityOn(box).map((rate, place) => I.add(start[place]!, I.multiply(times, rate)));
    let guess = swept(start);
    for (let round = 0; round < 4; round++) {
      const wider = guess.map((side) =>
        I.add(side, I.multiply(I.of(-0.2, 0.2), I.of(I.width(side) + 1e-90))),
      );
      if (!wider.every((side) => I.isBounded(side) && !I.isEmpty(side))) break;
      guess = swept(wider);
      const isInside = guess.every(
        ({ low, high }, place) => wider[place]!.low <= low && high <= wider[place]!.high,
      );
      if (!isInside || this.isRegular.holdsOn(wider) !== true) continue;
      const tube = swept(guess);
      return { tube, velocity: velocityOn(tube) };
    }
    return undefined;
  }
}

/** Holds the rate at which a function changes along the solution in the tube. */
export function rateOf(
  enclosure: Enclosure,
  { tube, velocity }: Pick<Stride, "tube" | "velocity">,
): I.Interval {
  enclosure.range(tube);
  if (!enclosure.isDefined) return I.REALS;
  return enclosure
    .gradient()
    .reduce((total, slope, place) => I.add(total, I.multiply(slope, velocity[place]!)), I.ZERO);
}

/** The first few derivatives of the state by time. */
function derivativesOf(
  field: readonly Expression[],
  equations: ReadonlyMap<string, Expression>,
): (readonly Expression[])[] {
  const derivatives = [field];
  const atoms: Atoms = new Map();
  while (derivatives.length < HIGHEST_ORDER) {
    const next = derivatives.at(-1)!.map((rate) => {
      const derivative = lieDerivative(rate, equations);
      const expanded = derivative && boundedExpansion(derivative, atoms);
      return expanded ? expressionOf(expanded, atoms) : derivative;
    });
    if (
      !next.every((rate) => rate !== undefined) ||
      nodesOf(...next).length > MOST_NODES_A_VARIABLE * Math.max(3, field.length)
    )
      break;
    derivatives.push(next);
  }
  return derivatives;
}

function factorial(count: number): number {
  return count === 0 ? 1 : count * factorial(count - 1);
}
