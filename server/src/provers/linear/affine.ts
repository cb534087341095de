/** Affine functions of numbered columns, and Boolean formulas over their signs. */
import * as Q from "../../algebra/rational";
import { addMultipleOfSum, type LinearSum } from "../linear-systems/linear-sum";

/** The constant term is the coefficient of `UNIT`. */
export type Affine = LinearSum;
export const UNIT = -1;

/** A value for each column. */
export type Model = (column: number) => Q.Rational;

/** Says that `side * (form - threshold)` is at least 0, or above it. Equal atoms are one object. */
export interface Atom {
  readonly kind: "atom";
  /** Coprime integers, the first of them positive, and no constant. Equal forms are one object. */
  readonly form: LinearSum;
  readonly side: 1 | -1;
  readonly threshold: Q.Rational;
  readonly isStrict: boolean;
}

export type Formula = Atom | { readonly kind: "and" | "or"; readonly operands: readonly Formula[] };

export const ALWAYS: Formula = { kind: "and", operands: [] };
export const NEVER: Formula = { kind: "or", operands: [] };

export function connect(kind: "and" | "or", parts: readonly Formula[]): Formula {
  const [neutral, decisive] = kind === "and" ? [ALWAYS, NEVER] : [NEVER, ALWAYS];
  if (parts.includes(decisive)) return decisive;
  const operands = [...new Set(parts)].filter((part) => part !== neutral);
  return operands.length > 1 ? { kind, operands } : (operands[0] ?? neutral);
}

export function constant(value: Q.Rational): Affine {
  return new Map(Q.isZero(value) ? [] : [[UNIT, value]]);
}

export function single(column: number): Affine {
  return new Map([[column, Q.ONE]]);
}

export function combination(...multiples: (readonly [factor: Q.Rational, affine: Affine])[]): Affine {
  const total = new Map<number, Q.Rational>();
  for (const [factor, affine] of multiples) addMultipleOfSum(total, factor, affine);
  return total;
}

export function scaled(affine: Affine, factor: Q.Rational): Affine {
  return combination([factor, affine]);
}

export function minus(a: Affine, b: Affine): Affine {
  return combination([Q.ONE, a], [Q.MINUS_ONE, b]);
}

export function restricted(affine: Affine, isKept: (column: number) => boolean): Affine {
  return new Map([...affine].filter(([column]) => isKept(column)));
}

export function columnsOf(affine: Affine): number[] {
  return [...affine.keys()].filter((column) => column !== UNIT);
}

export function valueOf(affine: Affine, model: Model): Q.Rational {
  let total = Q.ZERO;
  for (const [column, factor] of affine)
    total = Q.add(total, column === UNIT ? factor : Q.multiply(factor, model(column)));
  return total;
}

/** What the atom says is at least 0, or above it. */
export function gapOf({ form, side, threshold }: Atom): Affine {
  return combination([Q.of(side), form], [Q.of(-side), constant(threshold)]);
}

/** Atoms that hold in the model and imply the formula, which must hold there. */
export function implicant(root: Formula, model: Model): Atom[] {
  const truths = new Map<Formula, boolean>();
  const holds = (formula: Formula): boolean => {
    if (!truths.has(formula)) truths.set(formula, evaluated(formula));
    return truths.get(formula)!;
  };
  const evaluated = (formula: Formula): boolean => {
    if (formula.kind !== "atom") return formula.operands[formula.kind === "and" ? "every" : "some"](holds);
    const sign = formula.side * Q.compare(valueOf(formula.form, model), formula.threshold);
    return formula.isStrict ? sign > 0 : sign >= 0;
  };
  const needed = new Set([root]);
  for (const formula of needed) {
    if (formula.kind === "and") for (const operand of formula.operands) needed.add(operand);
    if (formula.kind === "or" && !formula.operands.some((operand) => needed.has(operand)))
      needed.add(formula.operands.find(holds)!);
  }
  return [...needed].filter((formula) => formula.kind === "atom");
}

/** For atoms on the same side of the same form. */
export function implies(a: Atom, b: Atom): boolean {
  const order = a.side * Q.compare(a.threshold, b.threshold);
  return order > 0 || (order === 0 && (a.isStrict || !b.isStrict));
}
