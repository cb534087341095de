/**
 * Inequalities between sums of exponentials. Where like terms leave one negative term, it is enough that a positive
 * one outweighs it, and their logarithms are compared.
 */
import { groupedBy } from "../algebra/collections";
import { all, any, compare, FALSE, not, or, truth, type Condition } from "../algebra/condition";
import { definedWhere } from "../algebra/definedness";
import { expand, expressionOf, type Atoms } from "../algebra/expand";
import * as E from "../algebra/expression";
import type { Expression } from "../algebra/expression";
import { rangeOf } from "../algebra/expression-range";
import * as G from "../algebra/guarded-sum";
import * as P from "../algebra/polynomial";
import { print } from "../algebra/print";
import { namesIn } from "../algebra/queries";
import { satisfies } from "../algebra/range";
import * as Q from "../algebra/rational";
import { isCondition, nodesOf, type Node } from "../algebra/traverse";
import { atomsForWork, tryClosedForm } from "../algebra/work";
import type { Claim } from "../core/claim";

const MOST_PIECES = 5;

/** A condition without the exponentials that implies the goal, if that is an inequality with an `exp`. */
export function byLogarithms({ goal }: Pick<Claim, "goal">): Condition | undefined {
  if (goal.kind !== "comparison" || goal.relation === "==" || goal.relation === "!=") return undefined;
  const nodes = nodesOf(goal);
  if (!nodes.some((node) => node.kind === "call" && node.name === "exp" && !isConstant(node)))
    return undefined;
  const [less, more] = goal.relation[0] === "<" ? [goal.left, goal.right] : [goal.right, goal.left];
  const atoms = atomsForWork();
  const pieces = tryClosedForm(() => [...G.fromExpression(E.subtract(more, less), atoms).values()]);
  if (!pieces || pieces.length > MOST_PIECES) return undefined;
  const outweighs = ([piece, ...later]: readonly G.Piece[], total: P.Polynomial): Condition => {
    if (!piece) return isPositive(total, atoms, goal.relation.length === 1);
    const where = all(piece.guards);
    const inside = or(not(where), outweighs(later, P.add(total, piece.polynomial)));
    return piece.guards.length === 0 ? inside : all([inside, or(where, outweighs(later, total))]);
  };
  // Where every subterm has a value, each guard or its negation holds.
  const defined = nodes.flatMap((node) => (isCondition(node) ? [] : definedWhere(node)));
  return all([...defined, outweighs(pieces, P.ZERO)]);
}

/** `weight * exp(exponent)`, with a constant weight. */
interface Exponential {
  readonly weight: Expression;
  readonly exponent: Expression;
}

/** Enough for a polynomial in exponentials and constants to be positive, or if not strictly, at least 0. */
function isPositive(polynomial: P.Polynomial, atoms: Atoms, isStrict: boolean): Condition {
  const terms = [...polynomial.values()].map((term) => exponentialOf(term, atoms));
  if (!terms.every((term) => term !== undefined)) return FALSE;
  const groups = [...groupedBy(terms, ({ exponent }) => print(varyingPart(exponent))).values()].map(
    (alike) => {
      const { exponent } = alike[0]!;
      const weights = alike.map((own) =>
        E.multiply(own.weight, E.call("exp", [G.simplify(E.subtract(own.exponent, exponent))])),
      );
      return { weight: E.sum(weights), exponent };
    },
  );
  const positive = groups.filter(({ weight }) => satisfies(rangeOf(weight, anywhere), ">"));
  const [negative, ...others] = groups.filter((group) => !positive.includes(group));
  if (!negative) return truth(positive.length > 0 || !isStrict);
  const deficit = rangeOf(E.negate(negative.weight), anywhere).upper?.value;
  if (others.length > 0 || !deficit || Q.sign(deficit) <= 0) return FALSE;
  return any(
    positive.map(({ weight, exponent }) => {
      const ratio = E.divide(weight, E.number(deficit));
      const gap = rangeOf(E.call("log", [ratio]), anywhere).lower?.value;
      return gap ? compare(E.add(exponent, E.number(gap)), isStrict ? ">" : ">=", negative.exponent) : FALSE;
    }),
  );
}

function exponentialOf({ coefficient, monomial }: P.Term, atoms: Atoms): Exponential | undefined {
  const [weights, exponents]: [Expression[], Expression[]] = [[E.number(coefficient)], []];
  for (const [name, times] of monomial) {
    const atom = atoms.get(name) ?? E.variable(name);
    const logarithm = logarithmOf(atom);
    if (logarithm) exponents.push(E.multiply(E.number(times), logarithm));
    else if (isConstant(atom)) weights.push(E.power(atom, times));
    else return undefined;
  }
  return { weight: E.product(weights), exponent: E.sum(exponents) };
}

function logarithmOf(node: Expression): Expression | undefined {
  if (node.kind === "call" && node.name === "exp") return node.operands[0];
  const below = node.kind === "quotient" && print(node.dividend) === "1" && logarithmOf(node.divisor);
  if (below) return E.negate(below);
  const base = node.kind === "power" && E.constantOf(node.base);
  return base && Q.sign(base) > 0 ? E.multiply(node.exponent, E.call("log", [node.base])) : undefined;
}

function varyingPart(exponent: Expression): Expression {
  const atoms: Atoms = new Map();
  const varying = P.sortedTerms(expand(exponent, atoms)).filter(({ monomial }) =>
    monomial.some(([name]) => !isConstant(atoms.get(name) ?? E.variable(name))),
  );
  return expressionOf(P.fromTerms(varying), atoms);
}

function isConstant(node: Node): boolean {
  return namesIn(node).size === 0;
}

function anywhere(): Record<string, never> {
  return {};
}
