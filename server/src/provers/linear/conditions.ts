/** From atoms back to conditions, as a person would write them. */
import { all, any, compare, MIRRORED, type Condition, type Relation } from "../../algebra/condition";
import { constantOf, isTotal, ONE, ZERO } from "../../algebra/expression";
import { distinct } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import * as A from "./affine";
import type { Atom } from "./affine";
import type { Linearisation } from "./linearisation";

/** Positive terms stand on the left, and the others on the right. */
export function conditionOf(atom: Atom, linearisation: Linearisation, own?: "==" | "!="): Condition {
  const { form, side, threshold, isStrict } = atom;
  const [first] = A.columnsOf(form) as [number];
  if (form.size === 1 && linearisation.isBoolean(first) && Q.equals(threshold, side > 0 ? Q.ONE : Q.ZERO))
    return compare(linearisation.columns[first]!.term, "==", side > 0 ? ONE : ZERO);
  const { term } = linearisation.columns[first]!;
  const isRemainder =
    form.size === 1 && term.kind === "remainder" && Q.sign(constantOf(term.divisor) ?? Q.ZERO) > 0;
  if (isRemainder && side < 0 && !isStrict && Q.isZero(threshold) && !own) return compare(term, "==", ZERO);
  const relation: Relation = own ?? (side > 0 ? (isStrict ? ">" : ">=") : isStrict ? "<" : "<=");
  const left = A.restricted(form, (column) => Q.sign(form.get(column)!) > 0);
  const others = A.minus(left, form);
  const isPlainer = others.size === 1 && Q.equals([...others.values()][0]!, Q.ONE) && !isPlain(left);
  const [subject, rest] = isPlainer
    ? [others, A.minus(left, A.constant(threshold))]
    : [left, A.combination([Q.ONE, others], [Q.ONE, A.constant(threshold)])];
  return compare(
    linearisation.expressionOf(subject),
    isPlainer ? MIRRORED[relation] : relation,
    linearisation.expressionOf(rest),
  );
}

function isPlain(affine: A.Affine): boolean {
  return affine.size === 1 && Q.equals([...affine.values()][0]!, Q.ONE);
}

/** Joins conditions, with `==` for two inequalities that meet, and `!=` for two that leave out one value. */
export function joined(
  kind: "and" | "or",
  parts: readonly Condition[],
  linearisation: Linearisation,
): Condition {
  const atoms = parts.map((part) => {
    const atom = atomOf(part, linearisation);
    return atom && kind === "or" ? linearisation.negated(atom) : atom;
  });
  const merged = parts.flatMap((part, place) => {
    const atom = atoms[place];
    const opposite =
      atom && !atom.isStrict && linearisation.atom(A.scaled(A.gapOf(atom), Q.MINUS_ONE), false);
    const other = opposite ? atoms.indexOf(opposite as Atom) : -1;
    if (other < 0) return [part];
    return other < place ? [] : [conditionOf(atom!, linearisation, kind === "and" ? "==" : "!=")];
  });
  return kind === "and" ? all(merged) : any(merged);
}

function atomOf(condition: Condition, linearisation: Linearisation): Atom | undefined {
  if (condition.kind !== "comparison" || !/^[<>]/.test(condition.relation)) return undefined;
  const [left, right] = [condition.left, condition.right].map(linearisation.affineOf) as [A.Affine, A.Affine];
  const gap = condition.relation[0] === ">" ? A.minus(left, right) : A.minus(right, left);
  const atom = linearisation.atom(gap, condition.relation.length === 1);
  return atom.kind === "atom" ? atom : undefined;
}

/** Multiplied out, with whole coefficients and no minus where that can be helped. */
export function tidied(condition: Condition, linearisation: Linearisation): Condition {
  if (condition.kind === "truth") return condition;
  if (condition.kind !== "comparison") {
    const parts = distinct(condition.operands.map((operand) => tidied(operand, linearisation)));
    return joined(condition.kind, parts, linearisation);
  }
  const { left, relation, right } = condition;
  const difference = A.minus(linearisation.affineOf(left), linearisation.affineOf(right));
  const columns = A.columnsOf(difference);
  if (!isTotal(left) || !isTotal(right) || columns.every((column) => linearisation.isBoolean(column)))
    return columns.length > 0 ? condition : compare(linearisation.expressionOf(difference), relation, ZERO);
  if (relation !== "==" && relation !== "!=")
    return conditionOf(atomOf(condition, linearisation)!, linearisation);
  const sides = (relation === "==" ? [">=", "<="] : [">", "<"]) as Relation[];
  const halves = sides.map((side) => tidied({ ...condition, relation: side }, linearisation));
  return joined(relation === "==" ? "and" : "or", halves, linearisation);
}
