/** Splits a piece into cases whose guards are linear in the draw. Each step keeps the value at every draw. */
import { at, coefficientsOf } from "../../algebra/calculus/integrand";
import {
  all,
  and,
  any,
  compare,
  MIRRORED,
  not,
  or,
  type Comparison,
  type Condition,
  type Relation,
} from "../../algebra/condition";
import { complement, definedWhere } from "../../algebra/definedness";
import { expand, expressionOf, type Atoms } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import * as G from "../../algebra/guarded-sum";
import { choiceOf } from "../../algebra/piecewise";
import * as P from "../../algebra/polynomial";
import { print } from "../../algebra/print";
import { mentions } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import { isCondition, nodesOf, rewrite } from "../../algebra/traverse";
import type { Variables } from "../../core/variables";
import { isEvident, isIntegerValued } from "../../program/form/evident";

/** The name of the drawn value. No program can have it. */
export const DRAWN = "'drawn";

export function hasDraw(node: Expression | Condition): boolean {
  return mentions(node, DRAWN);
}

/** The piece as a sum of cases, one step simpler. The variables include the draw. */
export function casesOf(
  { guards, polynomial }: G.Piece,
  atoms: Atoms,
  variables: Variables,
): Expression | undefined {
  const value = expressionOf(polynomial, atoms);
  const withGuard = (old: Condition, replacement: Condition): Expression =>
    E.multiply(E.bracket(and(...guards.filter((guard) => guard !== old), replacement)), value);
  const compound = guards.find(
    (guard) => hasDraw(guard) && (guard.kind !== "comparison" || guard.relation === "!="),
  );
  // All values but one are all values less that one, which spares two sums with a cut.
  if (compound?.kind === "comparison" && [value, compound.left, compound.right].every(E.isTotal))
    return E.subtract(withGuard(compound, all([])), withGuard(compound, not(compound)));
  if (compound) return E.sum(disjointParts(compound).map((part) => withGuard(compound, part)));
  for (const node of nodesOf(value, ...guards)) {
    const fork = isCondition(node) || !hasDraw(node) ? undefined : forkOf(node, value, variables);
    if (!fork) continue;
    return E.sum(
      fork.map(([weight, replacement]) => {
        const rewriter = {
          expression: (other: Expression) => (print(other) === print(node) ? replacement : other),
        };
        return E.multiply(weight, E.bracket(rewrite(all(guards), rewriter)), rewrite(value, rewriter));
      }),
    );
  }
  for (const guard of guards.filter(hasDraw) as Comparison[]) {
    const simpler = solvedFurther(guard);
    if (simpler) return withGuard(guard, and(definedWhere(guard.left), definedWhere(guard.right), simpler));
  }
  return undefined;
}

function disjointParts(condition: Condition): Condition[] {
  if (condition.kind === "comparison") {
    return [compare(condition.left, "<", condition.right), compare(condition.left, ">", condition.right)];
  }
  const operands = condition.kind === "or" ? condition.operands : [];
  return operands.map((operand, index) => and(complement(any(operands.slice(0, index))), operand));
}

const MOST_CHOSEN = 16;

/** Of a bracket, `abs`, `min`, `max`, parity or a short `comb`: each value that it may have, with a weight that is 1 there and else 0. */
function forkOf(
  node: Expression,
  whole: Expression,
  variables: Variables,
): [weight: Expression, value: Expression][] | undefined {
  if (node.kind === "bracket") {
    return [
      [node, E.ONE],
      [E.bracket(complement(node.condition)), E.bracket(any([]))],
    ];
  }
  if (
    node.kind === "remainder" &&
    print(node.divisor) === "2" &&
    E.isTotal(node) &&
    isIntegerValued(node.dividend, variables)
  ) {
    // These weights are no brackets, so they hide no undefined value.
    if (
      !E.isTotal(whole) &&
      (nodesOf(whole).some(({ kind }) => kind === "remainder") || !isEvident(definedWhere(whole), variables))
    )
      return undefined;
    const half = E.number(Q.of(1, 2));
    const wave = E.multiply(half, E.power(E.number(-1), node.dividend));
    return [
      [E.add(half, wave), E.ZERO],
      [E.subtract(half, wave), E.ONE],
    ];
  }
  const chosen = node.kind === "call" && node.name === "comb" && E.naturalExponent(node.operands[1]!);
  if (typeof chosen === "number" && chosen <= MOST_CHOSEN && node.kind === "call") {
    const total = node.operands[0]!;
    // The polynomial has a value at a fraction too, where a comparison with `comb` is false.
    if (!isIntegerValued(total, variables)) return undefined;
    const factors = Array.from({ length: chosen }, (_, own) =>
      E.divide(E.subtract(total, E.number(own)), E.number(own + 1)),
    );
    return [
      [E.bracket(compare(total, ">=", E.ZERO)), E.product(factors)],
      [E.bracket(compare(total, "<", E.ZERO)), E.ZERO],
    ];
  }
  const choice = choiceOf(node);
  if (!choice) return undefined;
  const [first, ...rest] = choice.options as [Expression, ...Expression[]];
  const second =
    rest.length > 1 ? E.call(choice.relation === "<=" ? "min" : "max", rest) : (rest[0] ?? first);
  const condition = compare(first, choice.relation, second);
  return [
    [E.bracket(condition), first],
    [E.bracket(not(condition)), second],
  ];
}

/** Where a comparison that is not linear in the draw is defined, the same with a square, divisor, root, `exp` or `log` fewer. */
function solvedFurther({ left, relation, right }: Comparison): Condition | undefined {
  const atoms: Atoms = new Map();
  const difference = expand(E.subtract(left, right), atoms);
  const names = [...P.indeterminatesOf(difference)].filter((name) => hasDraw(atoms.get(name) ?? E.ONE));
  const name = names.find((own) => atoms.get(own)!.kind === "quotient") ?? names[0];
  if (!name) {
    const plain = expressionOf(difference, atoms);
    const [c, b, a, ...higher] = coefficientsOf(plain, DRAWN)!;
    if (!a)
      return hasDraw(and(definedWhere(left), definedWhere(right)))
        ? compare(plain, relation, E.ZERO)
        : undefined;
    return higher.length === 0 && E.constantOf(a)
      ? betweenRoots(E.divide(b!, a), E.divide(c!, a), oriented(relation, a))
      : undefined;
  }
  const atom = atoms.get(name)!;
  const coefficients = P.coefficientsIn(difference, name).map((own) => expressionOf(own, atoms));
  // Under a false bracket the atom may have no value.
  if (nodesOf(...coefficients).some(({ kind }) => kind === "bracket")) return undefined;
  if (atom.kind === "quotient") {
    const cleared = coefficients.reduce((total, next) => E.add(E.multiply(total, atom.divisor), next));
    const flipped = coefficients.length % 2 === 0 ? MIRRORED[relation] : relation;
    const where = (sign: "<" | ">", own: Relation): Condition =>
      and(compare(atom.divisor, sign, E.ZERO), compare(cleared, own, E.ZERO));
    return or(where(">", relation), where("<", flipped));
  }
  const [rest, slope, ...higher] = coefficients as [Expression, Expression];
  if (atom.kind !== "call" || higher.length > 0 || !E.constantOf(slope) || names.length > 1) return undefined;
  const [operand, limit, own] = [
    atom.operands[0]!,
    E.divide(E.negate(rest), slope),
    oriented(relation, slope),
  ];
  /** `isReached` says where the limit is a value of the function. Elsewhere it is below them all. */
  const inverted = (isReached: Condition, inverse: Expression): Condition =>
    or(and(isReached, compare(operand, own, inverse)), and(not(isReached), compare(E.ONE, own, E.ZERO)));
  if (atom.name === "sqrt") return inverted(compare(limit, ">=", E.ZERO), E.power(limit, 2));
  if (hasDraw(limit)) return undefined;
  if (atom.name === "exp") return inverted(compare(limit, ">", E.ZERO), E.call("log", [limit]));
  return atom.name === "log" ? compare(operand, own, E.call("exp", [limit])) : undefined;
}

/** The relation that is left once both sides are divided by a number. */
function oriented(relation: Relation, divisor: Expression): Relation {
  return Q.sign(E.constantOf(divisor)!) < 0 ? MIRRORED[relation] : relation;
}

/** Says that x^2 + b * x + c stands in the relation to 0. */
function betweenRoots(b: Expression, c: Expression, relation: Relation): Condition {
  const x = E.variable(DRAWN);
  const centre = E.divide(b, E.number(-2));
  const square = G.simplify(E.negate(at(E.add(E.power(x, 2), E.multiply(b, x), c), DRAWN, centre)));
  const [first, second] = [E.subtract, E.add].map((combine) => combine(centre, E.call("sqrt", [square]))) as [
    Expression,
    Expression,
  ];
  const sides = [compare(first, relation, x), compare(x, relation, second)];
  if (relation[0] === "<") return and(compare(square, ">=", E.ZERO), ...sides);
  return relation === "==" ? any(sides) : or(compare(square, "<", E.ZERO), ...sides);
}
