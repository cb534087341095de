/** Where an invariant may change its form: at the comparisons of the text, and at boundaries that they imply. */
import { pairsOf } from "../../../../algebra/collections";
import { compare, type Comparison, type Condition, type Relation } from "../../../../algebra/condition";
import { monomialDegree } from "../../../../algebra/polynomial";
import { expand, monomialExpression, type Atoms } from "../../../../algebra/expand";
import * as E from "../../../../algebra/expression";
import type { Expression } from "../../../../algebra/expression";
import { choiceOf } from "../../../../algebra/piecewise";
import { print } from "../../../../algebra/print";
import { distinct, mentionsAny } from "../../../../algebra/queries";
import * as Q from "../../../../algebra/rational";
import { isCondition, nodesOf, substitute, variablesOf, type Node } from "../../../../algebra/traverse";
import { allOperandsOf } from "../../../../core/program";
import { simplifyCondition } from "../../../../algebra/guarded-sum";
import { boundariesIn } from "../../boundaries";
import { distancesOf, plain, type Distance } from "./distances";
import type { Subject } from "./subject";

export interface Pieces {
  /** The comparisons of the text, and those that `min`, `max` and `abs` make. */
  readonly visible: readonly Comparison[];
  /** The same as seen one iteration earlier, and boundaries that no comparison shows. */
  readonly hidden: readonly Comparison[];
  /** Those of the hidden boundaries that come again and again, such as `x % 2 == 1`. */
  readonly periodic: readonly Condition[];
  readonly distances: readonly Distance[];
  /** Subterms of the text that are no polynomials, such as `1 / (red + blue)`. */
  readonly visibleTerms: readonly Expression[];
  /** Terms such as `min(x, y)`, which say more briefly what the hidden boundaries say. */
  readonly hiddenTerms: readonly Expression[];
  /** Divisors of the text as they are one step earlier or later, which higher moments have. */
  readonly shiftedTerms: readonly Expression[];
}

export function piecesOf(subject: Subject): Pieces {
  const { task, changed } = subject;
  const text = [...allOperandsOf(task.loop), task.post];
  const usable = <T extends Node>(nodes: readonly T[]): T[] =>
    distinct(
      nodes
        .map((node) => substitute(node, subject.fixed) as T)
        .filter((node) => isAboutControl(node, subject)),
    );
  const visible = usable(comparisonsAt(...text, subject.lookahead ?? E.ZERO));
  // Outside the post, the comparisons of a `min` or `max` say all that it does.
  const others = [...text, subject.exitValue].flatMap(atomsOf).filter((term) => !choiceOf(term));
  const visibleTerms = usable([...atomsOf(task.post), ...productsOfAtoms(task.post), ...others]);
  const divisors = visibleTerms.flatMap((term) =>
    term.kind === "quotient" && mentionsAny(term.divisor, changed) ? [term.divisor] : [],
  );
  const distances = distancesOf(visible, subject);
  const remainders = nodesOf(...visible).filter((node) => node.kind === "remainder");
  const periodic = usable([
    ...distances.flatMap(({ gap, unit }) => residueClasses(gap, unit)),
    ...remainders.flatMap(({ dividend, divisor }) => residueClasses(dividend, divisor)),
  ]);
  const hidden = [
    ...visible
      .filter(({ relation }) => relation === "==")
      .map(({ left, right }) => compare(left, ">=", right)),
    ...pairsOf(distances).flatMap(([first, second]) => crossings(first, second, "<")),
    ...periodic,
    ...comparisonsAt(subject.exitValue).flatMap((test) =>
      test.relation === "==" && test.right.kind !== "number"
        ? [test, compare(test.left, ">=", test.right)]
        : [test],
    ),
    ...distances.flatMap(lastSteps),
    ...pairsOf(distances).flatMap(([first, second]) =>
      first.isInGuard && second.isInGuard ? [] : crossings(first, second, "=="),
    ),
  ];
  return {
    visible,
    hidden: usable(hidden.filter((condition) => condition.kind === "comparison")),
    periodic,
    distances,
    visibleTerms,
    hiddenTerms: usable([
      ...distances
        .filter(isFirstOfItsDirection)
        .map(({ units }) => units)
        .filter(({ kind }) => kind === "call"),
      ...visible.flatMap(periodsPassed),
      ...extremes(distances, task.loop.guard),
    ]),
    shiftedTerms: divisors.flatMap((divisor) =>
      [1, -1].map((shift) => {
        const shifted = plain(E.add(divisor, E.number(shift)));
        return E.divide(shift > 0 ? E.ONE : E.bracket(normal(shifted, "!=", 0)), shifted);
      }),
    ),
  };
}

const LONGEST_PERIOD = 8;
const MOST_LAST_STEPS = 4;

/** Whether a node varies with the control variables, and otherwise mentions parameters alone. */
function isAboutControl(node: Node, { varying, control, parameters }: Subject): boolean {
  const names = [...variablesOf(node)].filter((name) => isCondition(node) || !parameters.has(name));
  return names.length > 0 && names.every((name) => varying.has(name) && control.has(name));
}

function comparisonsAt(...roots: Node[]): Comparison[] {
  return boundariesIn(roots, ">").map((test) =>
    test.relation === "!=" ? { ...test, relation: "==" } : test,
  );
}

function atomsOf(node: Node): Expression[] {
  if (isCondition(node)) return [];
  const atoms: Atoms = new Map();
  expand(node, atoms);
  return [...atoms.values()].filter(({ kind }) => kind !== "bracket");
}

/** Such as `(2^n)^2`, which a second moment has. */
function productsOfAtoms(post: Expression): Expression[] {
  const atoms: Atoms = new Map();
  return [...expand(post, atoms).values()]
    .map(({ monomial }) =>
      monomial.filter(([name]) => atoms.has(name) && atoms.get(name)!.kind !== "bracket"),
    )
    .filter((monomial) => monomialDegree(monomial) > 1)
    .map((monomial) => monomialExpression(monomial, atoms));
}

function isFirstOfItsDirection({ gap }: Distance, index: number, distances: readonly Distance[]): boolean {
  return !distances.slice(0, index).some((earlier) => E.constantOf(plain(E.subtract(earlier.gap, gap))));
}

function normal(expression: Expression, relation: Relation, value: number): Condition {
  return simplifyCondition(compare(expression, relation, E.number(value)));
}

/** Which of two boundaries is met first, for gaps that move the same way and for gaps that move apart. */
function crossings(first: Distance, second: Distance, relation: "<" | "=="): Condition[] {
  const [own, other] = [E.multiply(second.unit, first.gap), E.multiply(first.unit, second.gap)];
  return [E.subtract(own, other), E.add(own, other)].map((measure) => normal(measure, relation, 0));
}

/** For `n % 7 == 3`, how many such numbers lie up to n. */
function periodsPassed({ left, right }: Comparison): Expression[] {
  if (left.kind !== "remainder" || !E.constantOf(right)) return [];
  return [E.call("floor", [E.divide(plain(E.subtract(left.dividend, right)), left.divisor)])];
}

/** The nearest of the guard's boundaries; or the farthest, for a loop that must cross them all. */
function extremes(distances: readonly Distance[], guard: Condition): Expression[] {
  const counts = distances.filter(({ isInGuard }) => isInGuard).map(({ units }) => units);
  const pairs = pairsOf(counts).filter(([a, b]) => !E.constantOf(plain(E.subtract(a, b))));
  const groups = counts.length > 2 && pairs.length > 2 ? [counts, ...pairs] : pairs;
  return groups.map((group) =>
    print(plain(E.sum(group))) === "0"
      ? E.call("abs", group.slice(0, 1))
      : E.call(guard.kind === "or" ? "max" : "min", group),
  );
}

function residueClasses(gap: Expression, unit: Expression): Condition[] {
  const period = Q.toNumber(E.constantOf(unit) ?? Q.ONE);
  const count = Number.isInteger(period) && period <= LONGEST_PERIOD ? period - 1 : 0;
  return Array.from({ length: count }, (_, index) =>
    compare(E.remainder(gap, unit), "==", E.number(index + 1)),
  );
}

/** The states from which a step or two can cross the boundary, on either side of it. */
function lastSteps({ units, longest, isInGuard }: Distance): Condition[] {
  const offsets = Array.from({ length: Math.min(longest + 1, MOST_LAST_STEPS) }, (_, index) => index + 1);
  const others = isInGuard ? [] : [0, ...offsets.map((offset) => -offset)];
  return [...offsets, ...others].map((offset) => normal(units, "==", offset));
}
