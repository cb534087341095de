/** Counts the work done on the normal forms over one table of atoms, so that a hopeless case ends soon. */
import type { Atoms } from "./expand";

/** Thrown where a value has no closed form, or none of a workable size. */
export class NoClosedForm extends Error {}

/** The result of a computation on normal forms, or nothing if it finds no closed form. */
export function tryClosedForm<T>(compute: () => T): T | undefined {
  try {
    return compute();
  } catch (error) {
    if (error instanceof NoClosedForm) return undefined;
    throw error;
  }
}

/** An empty table of atoms, on which at most this many nodes and pieces may be rewritten. */
export function atomsForWork(mostWork = MOST_WORK): Atoms {
  const atoms: Atoms = new Map();
  workLeft.set(atoms, { amount: mostWork });
  return atoms;
}

export function spendWork(atoms: Atoms, amount = 1): void {
  const left = workLeft.get(atoms);
  if (left && (left.amount -= amount) < 0) throw new NoClosedForm();
}

const MOST_WORK = 2_000_000;
const workLeft = new WeakMap<Atoms, { amount: number }>();
