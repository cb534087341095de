/** The exact solutions of sparse homogeneous linear equations that arrive one at a time. */
import * as Q from "../../algebra/rational";
import { addMultipleOfSum, type LinearSum } from "../linear-systems/linear-sum";

export class Subspace {
  /** Operations on fractions so far. */
  work = 0;
  /** Each unknown that is not free, in terms of those that are. */
  private readonly solved = new Map<number, Map<number, Q.Rational>>();
  /** For a free unknown, the solved ones that may depend on it. */
  private readonly dependents = new Map<number, Set<number>>();

  /** Requires the form to be 0, and solves for its free unknown with the lowest number. */
  require(equation: LinearSum): void {
    const form = new Map<number, Q.Rational>();
    for (const [unknown, factor] of equation) this.addTo(form, this.formOf(unknown), factor);
    if (form.size === 0) return;
    const pivot = [...form.keys()].reduce((a, b) => Math.min(a, b));
    const scale = Q.divide(Q.MINUS_ONE, form.get(pivot)!);
    form.delete(pivot);
    for (const [unknown, factor] of form) form.set(unknown, Q.multiply(factor, scale));
    const changed = [pivot];
    for (const dependent of this.dependents.get(pivot) ?? []) {
      const other = this.solved.get(dependent)!;
      const factor = other.get(pivot);
      if (!factor) continue;
      other.delete(pivot);
      this.addTo(other, form, factor);
      changed.push(dependent);
    }
    this.solved.set(pivot, form);
    for (const unknown of form.keys()) {
      const dependents = this.dependents.get(unknown) ?? new Set();
      for (const dependent of changed) dependents.add(dependent);
      this.dependents.set(unknown, dependents);
    }
  }

  /** An unknown in terms of the free ones. */
  formOf(unknown: number): LinearSum {
    return this.solved.get(unknown) ?? new Map([[unknown, Q.ONE]]);
  }

  isZero(unknown: number): boolean {
    return this.solved.get(unknown)?.size === 0;
  }

  /** Free unknowns without a value are 0. */
  valueOf(unknown: number, free: ReadonlyMap<number, Q.Rational>): Q.Rational {
    let total = Q.ZERO;
    for (const [other, factor] of this.formOf(unknown))
      total = Q.add(total, Q.multiply(factor, free.get(other) ?? Q.ZERO));
    return total;
  }

  private addTo(target: Map<number, Q.Rational>, form: LinearSum, factor: Q.Rational): void {
    this.work += form.size;
    addMultipleOfSum(target, factor, form);
  }
}
