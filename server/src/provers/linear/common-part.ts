/** What all the operands of a disjunction imply. Without it, n choices in a row can take 2^n conflicts. */
import * as Q from "../../algebra/rational";
import * as A from "./affine";
import type { Affine, Atom, Formula } from "./affine";
import type { Linearisation } from "./linearisation";

/** The weakest bound on each form that all bound, and the equations of their affine hull. */
export function commonPart(operands: readonly Formula[], linearisation: Linearisation): Formula[] {
  const branches = operands.map(atomsOf);
  if (branches.length < 2 || branches.some(({ length }) => length === 0)) return [];
  const bounds = branches.reduce((common, own) =>
    common.flatMap((atom) => {
      const other = own.find(({ form, side }) => form === atom.form && side === atom.side);
      return other ? [A.implies(atom, other) ? other : atom] : [];
    }),
  );
  const equations = branches.map((atoms) => {
    const isClosed = (atom: Atom): boolean =>
      !atom.isStrict && !linearisation.isBoolean([...atom.form.keys()][0]!);
    const uppers = atoms.filter((atom) => atom.side < 0 && isClosed(atom));
    const meets = (atom: Atom): boolean =>
      uppers.some(({ form, threshold }) => form === atom.form && Q.equals(threshold, atom.threshold));
    return atoms.filter((atom) => atom.side > 0 && isClosed(atom) && meets(atom)).map(A.gapOf);
  });
  const hull = equations.reduce(commonSpan).flatMap((gap) => [gap, A.scaled(gap, Q.MINUS_ONE)]);
  return [...bounds, ...hull.map((gap) => linearisation.atom(gap, false))];
}

function atomsOf(root: Formula): Atom[] {
  const parts = new Set([root]);
  for (const part of parts) if (part.kind === "and") for (const operand of part.operands) parts.add(operand);
  return [...parts].filter((part) => part.kind === "atom");
}

/** Functions that are combinations of the first ones and also of the second, by Zassenhaus' method. */
function commonSpan(first: readonly Affine[], second: readonly Affine[]): Affine[] {
  const basis: { pivot: number; vector: Affine; share: Affine }[] = [];
  const common: Affine[] = [];
  for (const [place, given] of [...first, ...second].entries()) {
    // The share is the part of the vector that comes from the first functions.
    let [vector, share] = [given, place < first.length ? given : A.constant(Q.ZERO)];
    for (const row of basis) {
      if (!vector.has(row.pivot)) continue;
      const factor = Q.negate(Q.divide(vector.get(row.pivot)!, row.vector.get(row.pivot)!));
      vector = A.combination([Q.ONE, vector], [factor, row.vector]);
      share = A.combination([Q.ONE, share], [factor, row.share]);
    }
    if (vector.size > 0) basis.push({ pivot: [...vector.keys()][0]!, vector, share });
    else if (share.size > 0) common.push(share);
  }
  return common;
}
