/** The best that an adversary can make of a choice. */
import { compare } from "../../algebra/condition";
import type { Atoms } from "../../algebra/expand";
import { call, constantOf, number, ZERO, type Expression } from "../../algebra/expression";
import * as G from "../../algebra/guarded-sum";
import { mentions } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import { NoClosedForm } from "../../algebra/work";
import type { Optimum } from "../../core/problem";
import type { Statement } from "../../core/program";
import { isIntegerType, type Variables } from "../../core/variables";
import { isIntegerValued } from "../../program/form/evident";

/** With no optimum, the values must be the same. */
export function bestOf(
  values: readonly G.GuardedSum[],
  optimum: Optimum | undefined,
  atoms: Atoms,
): G.GuardedSum {
  return values.reduce((best, other) => {
    const gain = G.subtract(other, best);
    if (gain.size === 0) return best;
    if (!optimum) throw new NoClosedForm();
    const isBetter = compare(G.toExpression(gain, atoms), optimum === "max" ? ">" : "<", ZERO);
    return G.sum([best, G.where(isBetter, gain, atoms)]);
  });
}

const MOST_OPTIONS = 32n;

/** Values of a `choose` among which the post is greatest and least: the ends if it is affine, or else a few integers. */
export function optionsOf(
  { target, low, high }: Extract<Statement, { kind: "choose" }>,
  post: G.GuardedSum,
  variables: Variables,
  atoms: Atoms,
): Expression[] {
  const isInteger = isIntegerType(variables.get(target)!);
  const rounded = (end: Expression, name: "ceil" | "floor"): Expression =>
    isInteger && !isIntegerValued(end, variables) ? call(name, [end]) : end;
  const ends = [rounded(low, "ceil"), rounded(high, "floor")];
  const isAffine = [...post.values()].every(
    ({ guards, polynomial }) =>
      !guards.some((guard) => mentions(guard, target)) &&
      [...polynomial.values()].every(({ monomial }) =>
        monomial.every(([name, exponent]) =>
          name === target ? exponent === 1 : !(atoms.has(name) && mentions(atoms.get(name)!, target)),
        ),
      ),
  );
  if (isAffine) return ends;
  const [first, last] = ends.map((end) => constantOf(end) && Q.floor(constantOf(end)!));
  if (!isInteger || first === undefined || last === undefined || last < first || last - first >= MOST_OPTIONS)
    throw new NoClosedForm();
  return Array.from({ length: Number(last - first) + 1 }, (_, index) => number(first + BigInt(index)));
}
