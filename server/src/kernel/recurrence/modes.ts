/** The sequences that a product of linear and quadratic factors annihilates. */
import { groupedBy } from "../../algebra/collections";
import { approximate } from "../../algebra/compile";
import { compare, isTruth, type Relation } from "../../algebra/condition";
import type { Atoms } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import * as F from "../../algebra/fraction";
import * as P from "../../algebra/polynomial";
import { print } from "../../algebra/print";
import { namesIn } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import { series } from "../../algebra/series";

/** A monic polynomial, by its other coefficients from the lowest. */
export type Factor = readonly Expression[];

/** The sequence n^degree * wave(n). */
export interface Mode {
  readonly wave: Expression;
  readonly degree: number;
  /** At n = 0, 1, 2 and on: as many as there are modes. */
  readonly values: readonly F.Fraction[];
}

/** One for each root, in the order in which the factors first occur. Each has a value at every natural n. */
export function modesOf(factors: readonly Factor[], n: Expression, atoms: Atoms): Mode[] {
  const hasOne = factors.some((factor) => factor.map(print).join() === "-1");
  const steps = factors.flat().map((_, step) => step);
  return [...groupedBy(factors, (factor) => factor.map(print).join()).values()].flatMap((copies): Mode[] => {
    const factor = copies[0]!;
    const coefficients = factor.map((own) => F.fromExpression(own, atoms));
    if (factor.length === 1 && F.isZero(coefficients[0]!)) {
      return copies.map((_, at) => ({
        wave: E.bracket(compare(n, "==", E.number(at))),
        degree: 0,
        values: steps.map((step) => (step === at ? F.ONE : F.ZERO)),
      }));
    }
    const root = E.negate(factor[0]!);
    if (hasOne && copies.flat().length === 1 && isNearlyOne(root)) {
      const values = [F.ZERO];
      while (values.length < steps.length)
        values.push(F.subtract(F.ONE, F.multiply(coefficients[0]!, values.at(-1)!)));
      const wave = series("sum", "j", E.ZERO, E.subtract(n, E.ONE), E.power(root, E.variable("j")));
      return [{ wave, degree: 0, values }];
    }
    return wavesOf(factor, n).flatMap(({ wave, first }) => {
      const values = first.map((value) => F.fromExpression(value, atoms));
      while (values.length < steps.length) {
        const earlier = values.slice(-factor.length).map((value, at) => F.multiply(value, coefficients[at]!));
        values.push(earlier.reduce(F.subtract, F.ZERO));
      }
      const weight = (step: number, degree: number): F.Fraction =>
        F.of(P.constant(Q.power(Q.of(step), degree)));
      return copies.map((_, degree) => ({
        wave,
        degree,
        values: values.map((value, step) => F.multiply(weight(step, degree), value)),
      }));
    });
  });
}

/** The powers of such a root would cancel against 1, and take most digits with them. Its geometric sums do not. */
function isNearlyOne(root: Expression): boolean {
  return root.kind !== "number" && namesIn(root).size === 0 && Math.abs(approximate(root) - 1) < 1e-3;
}

/** A combination of modes, with each wave written once. */
export function combination(
  modes: readonly Mode[],
  weights: readonly Expression[],
  n: Expression,
): Expression {
  const terms = modes.map(({ wave, degree }, at) => ({
    wave,
    term: E.multiply(weights[at]!, E.power(n, degree)),
  }));
  const groups = [...groupedBy(terms, ({ wave }) => print(wave)).values()].flatMap((group) => {
    const [wave, weight] = [group[0]!.wave, E.sum(group.map(({ term }) => term))];
    if (print(weight) === "0") return [];
    return wave.kind === "bracket" ? E.multiply(wave, weight) : E.multiply(weight, wave);
  });
  return E.sum(
    groups.toSorted((a, b) => Number(E.guardsOf(a).length > 0) - Number(E.guardsOf(b).length > 0)),
  );
}

/** With the roots a and b of a quadratic, these are (a^n + b^n) / 2 and (a^n - b^n) / (a - b). */
function wavesOf([constant, slope]: Factor, n: Expression): { wave: Expression; first: Expression[] }[] {
  if (!slope) return [{ wave: raised(E.negate(constant!), n), first: [E.ONE] }];
  if (print(slope) === "0") {
    const halved = raised(E.negate(constant!), E.call("floor", [E.divide(n, E.number(2))]));
    return [E.ZERO, E.ONE].map((parity) => ({
      wave: E.multiply(E.bracket(compare(E.remainder(n, E.number(2)), "==", parity)), halved),
      first: [E.subtract(E.ONE, parity), parity],
    }));
  }
  const centre = E.divide(E.negate(slope), E.number(2));
  const gap = E.subtract(E.power(centre, 2), constant!);
  const [real, imaginary] = [squareRoot(gap), squareRoot(E.negate(gap))];
  const [upper, lower] = [raised(E.add(centre, real), n), raised(E.subtract(centre, real), n)];
  const radius = squareRoot(constant!);
  const angle = E.multiply(angleOf(centre, constant!), n);
  const turning = (name: "sin" | "cos"): Expression => E.multiply(raised(radius, n), E.call(name, [angle]));
  const bySign = (cases: Partial<Record<Relation, Expression>>): Expression =>
    E.sum(
      Object.entries(cases).flatMap(([relation, value]) => {
        const condition = compare(gap, relation as Relation, E.ZERO);
        return isTruth(condition, false) ? [] : E.multiply(E.bracket(condition), value);
      }),
    );
  const mean = {
    ">": E.divide(E.add(upper, lower), E.number(2)),
    "<": turning("cos"),
    "==": raised(centre, n),
  };
  const difference = {
    ">": E.divide(E.subtract(upper, lower), E.multiply(E.number(2), real)),
    "<": E.divide(turning("sin"), imaginary),
    "==": E.multiply(E.bracket(compare(n, ">", E.ZERO)), n, raised(centre, E.subtract(n, E.ONE))),
  };
  return [
    { wave: bySign(mean), first: [E.ONE, centre] },
    { wave: bySign(difference), first: [E.ZERO, E.ONE] },
  ];
}

/** Of a complex root, from its real part and its squared magnitude. */
function angleOf(centre: Expression, squared: Expression): Expression {
  const signedSquare = E.divide(E.multiply(centre, E.call("abs", [centre])), squared);
  const twelfths = TWELFTHS_OF_PI.get(print(signedSquare));
  return twelfths
    ? E.multiply(E.number(Q.of(twelfths, 12)), E.PI)
    : E.call("acos", [E.divide(centre, squareRoot(squared))]);
}

/** By cos * abs(cos). */
const TWELFTHS_OF_PI = new Map([
  ["3/4", 2],
  ["1/2", 3],
  ["1/4", 4],
  ["-1/4", 8],
  ["-1/2", 9],
  ["-3/4", 10],
]);

function raised(base: Expression, n: Expression): Expression {
  return print(base) === "1" ? base : E.power(base, n);
}

/** `sqrt(5) / 2` for 5/4. */
function squareRoot(value: Expression): Expression {
  const constant = E.constantOf(value);
  const below = constant && Q.root(Q.of(constant.denominator), 2n);
  return below
    ? E.divide(E.call("sqrt", [E.number(constant.numerator)]), E.number(below))
    : E.call("sqrt", [value]);
}
