/** Conjunctions of atoms: the simplex method over the reals, and cuts for the integers. */
import { entryOf } from "../../algebra/collections";
import type { End } from "../../algebra/range";
import * as Q from "../../algebra/rational";
import type { Budget } from "../../core/budget";
import { Simplex } from "../arithmetic/simplex";
import * as A from "./affine";
import type { Affine, Atom, Model } from "./affine";
import type { Linearisation } from "./linearisation";

/** Positive multiples of atoms whose gaps add up to a constant that they do not allow. */
export type Conflict = ReadonlyMap<Atom, Q.Rational>;

/** The tightest atoms on one form. */
interface Ends {
  lower?: Atom;
  upper?: Atom;
}

export class Theory {
  private readonly simplex: Simplex;
  private readonly ofColumns = new Map<number, number>();
  private readonly ofForms = new Map<Affine, number>();
  private ends = new Map<number, Ends>();

  constructor(
    private readonly linearisation: Linearisation,
    private readonly budget: Budget,
  ) {
    this.simplex = new Simplex(budget);
  }

  /** Nothing, if the atoms have a real solution. Each call starts from the last one's solution. */
  conflictOf(atoms: readonly Atom[]): Conflict | undefined {
    this.budget.spend(atoms.length / 8);
    const ends = new Map<number, Ends>();
    for (const atom of atoms) {
      const unknown = this.ofForms.get(atom.form) ?? this.newUnknown(atom.form);
      let own = ends.get(unknown);
      if (!own) ends.set(unknown, (own = { lower: undefined, upper: undefined }));
      const rival = atom.side > 0 ? own.lower : own.upper;
      if (rival && A.implies(rival, atom)) continue;
      if (atom.side > 0) own.lower = atom;
      else own.upper = atom;
      const { lower, upper } = own;
      const order = lower && upper ? Q.compare(lower.threshold, upper.threshold) : -1;
      if (order > 0 || (order === 0 && (lower!.isStrict || upper!.isStrict)))
        return new Map([lower!, upper!].map((part) => [part, Q.ONE]));
    }
    for (const unknown of this.ends.keys()) if (!ends.has(unknown)) this.simplex.setRange(unknown, {});
    ends.forEach(({ lower, upper }, unknown) => {
      const before = this.ends.get(unknown);
      if (before?.lower !== lower || before?.upper !== upper)
        this.simplex.setRange(unknown, { lower: endOf(lower), upper: endOf(upper) });
    });
    this.ends = ends;
    if (this.simplex.solve()) return undefined;
    return new Map(
      [...this.simplex.conflict].map(([unknown, multiple]) => [
        ends.get(unknown)![Q.sign(multiple) > 0 ? "lower" : "upper"]!,
        Q.abs(multiple),
      ]),
    );
  }

  /** After a call that found no conflict. A column that no atom mentions is 0. */
  model(): Model {
    const values = this.simplex.values();
    const mentioned = new Set(this.atoms().flatMap(({ form }) => [...form.keys()]));
    return (column) => (mentioned.has(column) ? values[this.ofColumns.get(column)!]! : Q.ZERO);
  }

  /**
   * A function that is an integer at every point, and none in the model; or nothing if the integers all are.
   * A unimodular change of variables makes the equations, the slabs up to the given width and the near faces triangular,
   * so that a split on one of the new variables cuts off a whole face (Dillig, Dillig and Aiken, CAV 2009).
   */
  fractional(model: Model, widest: number): Affine | undefined {
    const { columns } = this.linearisation;
    const isFractional = (affine: Affine): boolean => !Q.isInteger(A.valueOf(affine, model));
    const integers = [...this.ofColumns.keys()].filter((column) => columns[column]!.isInteger);
    const basis = new Map(integers.map((column) => [column, A.single(column)]));
    if (![...basis.values()].some(isFractional)) return undefined;
    const slackOf = (atom: Atom): number => Q.toNumber(A.valueOf(A.gapOf(atom), model));
    const widthOf = ({ lower, upper }: Ends): number =>
      lower && upper ? slackOf(lower) + slackOf(upper) : Infinity;
    const isNear = ({ lower, upper }: Ends): boolean => slackOf((lower ?? upper)!) < 1;
    const rows = [...this.ends.values()]
      .filter((ends) =>
        widthOf(ends) < Infinity ? widthOf(ends) <= widest : widest === Infinity && isNear(ends),
      )
      .sort((a, b) => widthOf(a) - widthOf(b) || 0)
      .map(({ lower, upper }) => (lower ?? upper)!.form);
    for (let row = rows.shift(); row; row = rows.shift()) {
      this.budget.spend(rows.length);
      const eliminate = (column: number, by: Affine): void => {
        const without = (other: Affine): Affine =>
          other.has(column)
            ? A.minus(other, A.scaled(by, Q.divide(other.get(column)!, by.get(column)!)))
            : other;
        rows.splice(0, Infinity, ...rows.map(without));
      };
      const real = [...row.keys()].find((column) => !basis.has(column));
      // Euclid's algorithm on the coefficients: a * x + b * y is a * (x + q * y) + (b - q * a) * y.
      while (real === undefined && row.size > 1) {
        const [[x, a], [y, b]] = [...row].sort(([, one], [, other]) =>
          Q.compare(Q.abs(one), Q.abs(other)),
        ) as [Entry, Entry];
        const q = Q.of(Q.floor(Q.divide(b, a)));
        basis.set(x, A.combination([Q.ONE, basis.get(x)!], [q, basis.get(y)!]));
        const changed = (other: Affine): Affine =>
          other.has(x) ? A.minus(other, A.scaled(A.single(y), Q.multiply(q, other.get(x)!))) : other;
        row = changed(row);
        rows.splice(0, Infinity, ...rows.map(changed));
      }
      const pivot = real ?? [...row.keys()][0];
      if (pivot === undefined) continue;
      if (real === undefined && isFractional(basis.get(pivot)!)) return basis.get(pivot);
      eliminate(pivot, row);
    }
    return [...basis.values()].find(isFractional);
  }

  private atoms(): Atom[] {
    return [...this.ends.values()].map(({ lower, upper }) => (lower ?? upper)!);
  }

  private newUnknown(form: Affine): number {
    const sum = [...form].map(
      ([column, factor]) =>
        [entryOf(this.ofColumns, column, () => this.simplex.addUnknown({})), factor] as const,
    );
    const unknown = sum.length === 1 ? sum[0]![0] : this.simplex.addSum(new Map(sum), {});
    this.ofForms.set(form, unknown);
    return unknown;
  }
}

function endOf(atom: Atom | undefined): End | undefined {
  return atom && { value: atom.threshold, isOpen: atom.isStrict };
}

type Entry = [column: number, coefficient: Q.Rational];
