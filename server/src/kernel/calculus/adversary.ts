/** The best that an adversary can make of a choice. */
import { compare, conjunctsOf, type Condition } from "../../algebra/condition";
import { complement } from "../../algebra/definedness";
import { expressionOf, polynomialOf, type Atoms } from "../../algebra/expand";
import {
  bracket,
  call,
  constantOf,
  divide,
  multiply,
  number,
  ZERO,
  type Expression,
} from "../../algebra/expression";
import * as G from "../../algebra/guarded-sum";
import { conjoin, implies } from "../../algebra/guards";
import * as P from "../../algebra/polynomial";
import { print } from "../../algebra/print";
import { mentions } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import { substitute } from "../../algebra/traverse";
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
    const gains = casesOf([...gain.values()], [], atoms, { left: MOST_CASES }).map(
      ({ guards, polynomial }) => {
        const isBetter = compare(expressionOf(polynomial, atoms), optimum === "max" ? ">" : "<", ZERO);
        return G.where(isBetter, G.fromPieces([{ guards, polynomial }]));
      },
    );
    return G.sum([best, ...gains]);
  });
}

const MOST_CASES = 400;

/** The same sum where the known guards hold, as pieces that exclude each other. */
function casesOf(
  pieces: readonly G.Piece[],
  known: readonly Condition[],
  atoms: Atoms,
  budget: { left: number },
): G.Piece[] {
  const open = pieces
    .filter(({ guards }) => conjoin(known, guards))
    .map((piece) => ({
      ...piece,
      guards: piece.guards.filter((guard) => !known.some((fact) => implies(fact, guard))),
    }));
  const test = open.find(({ guards }) => guards.length > 0)?.guards[0];
  if (!test) return [{ guards: known, polynomial: P.sum(open.map(({ polynomial }) => polynomial)) }];
  if (--budget.left < 0) throw new NoClosedForm();
  const whenTrue = conjoin(known, [test]);
  const whenFalse = conjoin(known, conjunctsOf(G.normalCondition(complement(test))));
  const without = (guards: readonly Condition[]): Condition[] =>
    guards.filter((guard) => print(guard) !== print(test));
  return [
    ...(whenTrue
      ? casesOf(
          open.map((piece) => ({ ...piece, guards: without(piece.guards) })),
          whenTrue,
          atoms,
          budget,
        )
      : []),
    ...(whenFalse
      ? casesOf(
          open.filter(({ guards }) => without(guards).length === guards.length),
          whenFalse,
          atoms,
          budget,
        )
      : []),
  ];
}

const MOST_OPTIONS = 32n;

/** Values of a `choose` among which the post is greatest and least: the ends, a few integers, or a parabola's vertex. */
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
  const degrees = [...post.values()].flatMap(({ guards, polynomial }) => [
    ...guards.map((guard) => (mentions(guard, target) ? Infinity : 0)),
    ...[...polynomial.values()].flatMap(({ monomial }) =>
      monomial.map(([name, exponent]) =>
        name === target ? exponent : mentions(atoms.get(name) ?? ZERO, target) ? Infinity : 0,
      ),
    ),
  ]);
  if (degrees.every((degree) => degree <= 1) || isMoebius(post, target, ends, atoms)) return ends;
  const [first, last] = ends.map((end) => constantOf(end) && Q.floor(constantOf(end)!));
  if (isInteger && first !== undefined && last !== undefined && first <= last && last - first < MOST_OPTIONS)
    return Array.from({ length: Number(last - first) + 1 }, (_, index) => number(first + BigInt(index)));
  if (!degrees.every((degree) => degree <= 2)) throw new NoClosedForm();
  const [left, centre, right] = [-1, 0, 1].map((at) => G.assign(post, target, number(at), atoms));
  const slope = G.toExpression(G.subtract(right!, left!), atoms);
  const curve = G.toExpression(G.subtract(G.sum([left!, right!]), G.sum([centre!, centre!])), atoms);
  const vertex = multiply(bracket(compare(curve, "!=", ZERO)), divide(slope, multiply(number(-2), curve)));
  const near = isInteger ? [call("floor", [vertex]), call("ceil", [vertex])] : [vertex];
  return [...ends, ...near.map((value) => call("max", [ends[0]!, call("min", [ends[1]!, value])]))];
}

/** Whether the value is `a + (b + c * x) / d`, for one linear d in x alone with no zero between the ends. That is monotone there. */
function isMoebius(post: G.GuardedSum, target: string, ends: readonly Expression[], atoms: Atoms): boolean {
  const pieces = [...post.values()];
  const monomials = pieces.flatMap(({ polynomial }) =>
    [...polynomial.values()].map(({ monomial }) => monomial),
  );
  const [name, ...others] = new Set(
    monomials.flat().flatMap(([own]) => (mentions(atoms.get(own) ?? ZERO, target) ? own : [])),
  );
  const atom = name === undefined || others.length > 0 ? undefined : atoms.get(name);
  if (atom?.kind !== "quotient" || print(atom.dividend) !== "1") return false;
  const divisor = polynomialOf(atom.divisor);
  const signs = ends.map((end) =>
    Q.sign(constantOf(substitute(atom.divisor, new Map([[target, end]]))) ?? Q.ZERO),
  );
  const degreeIn = (wanted: string, monomial: P.Monomial): number =>
    monomial.find(([own]) => own === wanted)?.[1] ?? 0;
  return (
    divisor !== undefined &&
    P.degree(divisor) === 1 &&
    signs[0]! * signs[1]! > 0 &&
    !pieces.some(({ guards }) => guards.some((guard) => mentions(guard, target))) &&
    monomials.every((own) => degreeIn(target, own) <= degreeIn(name!, own) && degreeIn(name!, own) <= 1)
  );
}
