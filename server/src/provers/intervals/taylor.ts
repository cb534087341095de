/**
 * Taylor models. A box is written as centre + radius * d, with each d[i] in [-1, 1], and a model is a
 * polynomial in d with a bound on its distance from a function. Unlike plain intervals, models of
 * several functions can be added without losing what their terms have in common.
 */
import * as I from "../../algebra/interval";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import type { Box, Places } from "./box";
import type { Enclosure } from "./enclosure";

export interface Model {
  /** By the numbers that the frame gives to monomials. */
  readonly coefficients: Float64Array;
  readonly error: number;
  /** Each variable's share in the error, where that is more than rounding. */
  readonly errorShares?: Float64Array;
}

/** Gives the model on the frame's box, or nothing if some number in it is not finite. */
export type Modeller = () => Model | undefined;

/** Of the monomials that one polynomial's terms split into, counted with repeats. */
const MOST_SHIFTED_TERMS = 200_000;
/** Covers every error from underflow. */
const TINY = 1e-290;

/** The monomials that a family of models shares, and the box that they are taken on. */
export class Frame {
  /** The places of each monomial's factors. 0 is the constant; then come the variables, then their squares. */
  readonly factors: (readonly number[])[] = [[]];
  readonly isSquare: boolean[] = [true];
  readonly dimension: number;
  readonly centre: Float64Array;
  readonly radius: Float64Array;
  private box: Box = [];
  private readonly numbers = new Map<string, number>([["", 0]]);
  /** Each monomial without its last factor. */
  private readonly parents: number[] = [0];
  /** Each monomial at the radius, and at the largest magnitudes in the box. */
  private atRadius = new Float64Array();
  private atMagnitude = new Float64Array();

  constructor(private readonly places: Places) {
    this.dimension = places.size;
    this.centre = new Float64Array(places.size);
    this.radius = new Float64Array(places.size);
    for (const place of places.values()) this.numberOf([place]);
    for (const place of places.values()) this.numberOf([place, place]);
  }

  get size(): number {
    return this.factors.length;
  }

  moveTo(box: Box): void {
    const { centre, radius, factors, parents } = this;
    this.box = box;
    box.forEach((side, place) => {
      const middle = I.isBounded(side) ? I.midpoint(side) : 0;
      centre[place] = middle;
      radius[place] = I.magnitude(I.subtract(side, I.of(middle)));
    });
    if (this.atRadius.length < this.size) {
      this.atRadius = new Float64Array(this.size).fill(1);
      this.atMagnitude = this.atRadius.slice();
    }
    const { atRadius, atMagnitude } = this;
    for (let index = 1; index < factors.length; index++) {
      const place = factors[index]!.at(-1)!;
      atRadius[index] = atRadius[parents[index]!]! * radius[place]!;
      atMagnitude[index] = atMagnitude[parents[index]!]! * (Math.abs(centre[place]!) + radius[place]!);
    }
  }

  /** Moves the polynomial to the centre by Horner's scheme, one variable at a time. */
  polynomialModeller(polynomial: P.Polynomial): Modeller | undefined {
    const terms = [...polynomial.values()];
    const divisors = ({ monomial }: P.Term): number =>
      monomial.reduce((count, [, power]) => count * (power + 1), 1);
    if (terms.reduce((count, term) => count + divisors(term), 0) > MOST_SHIFTED_TERMS) return undefined;
    const numbers = terms.map(({ monomial }) => this.numberOf(this.placesIn(monomial)));
    const values = terms.map(({ coefficient }) => Q.toNumber(coefficient));
    const used = [...P.indeterminatesOf(polynomial)].map((name) => this.places.get(name)!);
    const { support, steps, depth } = this.shiftProgram(numbers, used);
    const degree = P.degree(polynomial);
    // No term is rounded more often than this, and each rounding is off by at most half of EPSILON.
    const relativeError = (3 * depth + 2 * degree + 8) * Number.EPSILON;
    return () => {
      const { centre, atRadius, atMagnitude } = this;
      const coefficients = new Float64Array(this.size);
      let size = 0;
      for (let index = 0; index < numbers.length; index++) {
        coefficients[numbers[index]!] = values[index]!;
        size += Math.abs(values[index]!) * atMagnitude[numbers[index]!]!;
      }
      for (let at = 0; at < steps.length; at += 3) {
        coefficients[steps[at]!]! += centre[steps[at + 2]!]! * coefficients[steps[at + 1]!]!;
      }
      let [largest, total] = [1, 1];
      for (const number of support) {
        total += Math.abs(coefficients[number]!);
        coefficients[number]! *= atRadius[number]!;
      }
      for (const place of used) largest = Math.max(largest, atMagnitude[1 + place]!);
      const error = relativeError * size + TINY * (total * (2 * largest) ** degree);
      return error < Infinity ? { coefficients, error } : undefined;
    };
  }

  /** By the mean value theorem, from the value at the centre and the range of the gradient. */
  meanValueModeller(enclosure: Enclosure, used: readonly number[]): Modeller {
    return () => {
      enclosure.range(this.box);
      if (!enclosure.isDefined) return undefined;
      const gradient = enclosure.gradient();
      const coefficients = new Float64Array(this.size);
      const errorShares = new Float64Array(this.dimension);
      const split = (range: I.Interval, number: number): number => {
        if (I.isEmpty(range) || !I.isBounded(range)) return Infinity;
        coefficients[number] = I.midpoint(range);
        return I.magnitude(I.subtract(range, I.of(coefficients[number])));
      };
      const middle = this.box.slice();
      let error = I.ZERO;
      for (const place of used) {
        if (this.radius[place] === Infinity) return undefined;
        middle[place] = I.of(this.centre[place]!);
        errorShares[place] = split(I.multiply(gradient[place]!, I.of(this.radius[place]!)), 1 + place);
        error = I.add(error, I.of(0, errorShares[place]));
      }
      error = I.add(error, I.of(0, split(enclosure.range(middle), 0)));
      return error.high < Infinity ? { coefficients, error: error.high, errorShares } : undefined;
    };
  }

  /** Triples (target, source, place), each meaning `target += centre[place] * source`. */
  private shiftProgram(
    numbers: readonly number[],
    used: readonly number[],
  ): { support: Int32Array; steps: Int32Array; depth: number } {
    const support = new Set<number>();
    const containing = new Map(used.map((place) => [place, new Set<number>()]));
    const include = (number: number): number => {
      if (!support.has(number)) for (const place of this.factors[number]!) containing.get(place)!.add(number);
      support.add(number);
      return number;
    };
    numbers.forEach(include);
    const steps: number[] = [];
    let depth = 0;
    for (const place of used) {
      const lines = new Map<number, number[]>();
      for (const number of [...containing.get(place)!]) {
        const line = [number];
        for (let rest = this.factors[number]!; rest.includes(place);) {
          rest = rest.toSpliced(rest.indexOf(place), 1);
          line.unshift(include(this.numberOf(rest)));
        }
        if (line.length > (lines.get(line[0]!)?.length ?? 0)) lines.set(line[0]!, line);
      }
      let highest = 0;
      for (const line of lines.values()) {
        highest = Math.max(highest, line.length - 1);
        for (let lowest = 0; lowest < line.length - 1; lowest++) {
          for (let power = line.length - 2; power >= lowest; power--)
            steps.push(line[power]!, line[power + 1]!, place);
        }
      }
      depth += highest;
    }
    return { support: Int32Array.from(support), steps: Int32Array.from(steps), depth };
  }

  private placesIn(monomial: P.Monomial): number[] {
    const places = monomial.flatMap(([name, power]) => new Array<number>(power).fill(this.places.get(name)!));
    return places.sort((a, b) => a - b);
  }

  private numberOf(factors: readonly number[]): number {
    const key = factors.join();
    const known = this.numbers.get(key);
    if (known !== undefined) return known;
    this.parents.push(this.numberOf(factors.slice(0, -1)));
    this.isSquare.push(factors.every((place, index) => place === factors[index ^ 1]));
    this.numbers.set(key, this.size);
    return this.factors.push(factors) - 1;
  }
}
