/** Where an invariant may change its form: at the comparisons of the text, and at boundaries that they imply. */
import { compare, type Comparison, type Condition } from "../../../algebra/condition";
import { expand, expressionOf, polynomialOf, type Atoms } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import * as P from "../../../algebra/polynomial";
import { withoutMinus } from "../../../algebra/print";
import * as Q from "../../../algebra/rational";
import { isCondition, nodesOf, substitute, variablesOf, type Node } from "../../../algebra/traverse";
import { operandsOf, statementsOf } from "../../../core/program";
import { normalCondition } from "../../calculus/guarded-sum";
import { isIntegerValued, mentions, mentionsAny } from "../../calculus/syntax";
import { distinct, pairsOf } from "../features";
import type { Subject } from "./subject";

export interface Pieces {
  /** The comparisons of the text, and those that `min`, `max` and `abs` make. */
  readonly visible: readonly Comparison[];
  /** The same as seen one iteration earlier, and boundaries that no comparison shows. */
  readonly hidden: readonly Comparison[];
  /** For each linear comparison that the loop moves, the difference of its sides; positive where a guard's holds. */
  readonly distances: readonly Expression[];
  /** Subterms that are no polynomials, from the text, such as `1 / (red + blue)`. */
  readonly visibleTerms: readonly Expression[];
  /** Terms such as `min(x, y)`, which say more briefly what the hidden boundaries say. */
  readonly hiddenTerms: readonly Expression[];
}

export function piecesOf(subject: Subject): Pieces {
  const { task, changed } = subject;
  const text = [...statementsOf(task.loop).flatMap(operandsOf), task.post];
  const usable = <T extends Node>(nodes: readonly T[]): T[] =>
    distinct(
      nodes
        .map((node) => substitute(node, subject.fixed) as T)
        .filter((node) => isAboutControl(node, subject)),
    );
  const visible = usable(nodesOf(...text).flatMap(comparisonsAt));
  const linear = distinct(visible.flatMap((comparison) => distanceOf(comparison, subject) ?? []));
  const distances = linear.filter((distance) => mentionsAny(distance, changed));
  const paced = distances
    .slice(0, MOST_DISTANCES)
    .map((distance) => ({ distance, ...paceOf(distance, subject) }));
  const rounds = paced.map(({ distance, unit }) =>
    unit > 1n ? E.call("ceil", [E.divide(distance, E.number(unit))]) : distance,
  );
  const hidden = [
    ...visible
      .filter(({ relation }) => relation === "==")
      .map(({ left, right }) => compare(left, ">=", right)),
    ...pairsOf(paced).flatMap(([a, b]) => [
      isNegative(
        E.subtract(E.multiply(E.number(b.unit), a.distance), E.multiply(E.number(a.unit), b.distance)),
      ),
      ...[E.add(a.distance, b.distance)]
        .filter((width) => !mentionsAny(plain(width), changed))
        .map(isNegative),
    ]),
    ...paced.flatMap(({ distance, unit }) => residueClasses(distance, unit)),
    ...nodesOf(subject.exitValue).flatMap(comparisonsAt),
    ...paced.flatMap(({ distance, longest }) => lastSteps(distance, longest)),
  ];
  return {
    visible,
    hidden: usable(hidden.filter((condition) => condition.kind === "comparison")),
    distances,
    visibleTerms: usable([...text, subject.exitValue].flatMap(atomsOf)),
    hiddenTerms: usable([
      ...rounds.filter(({ kind }) => kind === "call"),
      ...pairsOf(rounds)
        .filter(([a, b]) => !E.constantOf(plain(E.subtract(a, b))))
        .map((pair) => E.call("min", pair)),
    ]),
  };
}

/** Multiplied out, so that terms cancel. */
export function plain(expression: Expression): Expression {
  const atoms: Atoms = new Map();
  const polynomial = expand(expression, atoms);
  const terms = [...E.termsOf(expressionOf(polynomial, atoms))].reverse();
  return E.sum([...terms.filter((term) => !withoutMinus(term)), ...terms.filter(withoutMinus)]);
}

const MOST_DISTANCES = 4;
const LONGEST_PERIOD = 8n;

/** Whether a node varies with the control variables, and otherwise mentions parameters alone. */
function isAboutControl(node: Node, { varying, control, parameters }: Subject): boolean {
  const names = [...variablesOf(node)].filter((name) => isCondition(node) || !parameters.has(name));
  return names.length > 0 && names.every((name) => varying.has(name) && control.has(name));
}

function comparisonsAt(node: Node): Comparison[] {
  if (node.kind === "comparison") return [node.relation === "!=" ? { ...node, relation: "==" } : node];
  if (node.kind !== "call" || !["min", "max", "abs"].includes(node.name)) return [];
  const sides = node.name === "abs" ? [...node.operands, E.ZERO] : node.operands;
  return pairsOf(sides)
    .map(([a, b]) => compare(a, ">", b))
    .filter((condition) => condition.kind === "comparison");
}

function atomsOf(node: Node): Expression[] {
  if (isCondition(node)) return [];
  const atoms: Atoms = new Map();
  expand(node, atoms);
  return [...atoms.values()].filter(({ kind }) => kind !== "bracket");
}

function isNegative(expression: Expression): Condition {
  return normalCondition(compare(expression, "<", E.ZERO), new Map());
}

function distanceOf({ left, relation, right }: Comparison, { task }: Subject): Expression | undefined {
  const gap = relation[0] === "<" ? E.subtract(right, left) : E.subtract(left, right);
  const polynomial = polynomialOf(gap);
  if (!polynomial || P.degree(polynomial) !== 1 || !isIntegerValued(gap, task.variables)) return undefined;
  if ([...variablesOf(gap)].every((name) => task.variables.get(name) === "bool")) return undefined;
  const isWeak = relation === "<=" || relation === ">=";
  return plain(
    isWeak && [...variablesOf(gap)].every((name) => mentions(task.loop.guard, name))
      ? E.add(gap, E.ONE)
      : gap,
  );
}

/** The greatest common divisor, and the largest, of the constant steps that the loop's assignments make. */
function paceOf(distance: Expression, { task }: Subject): { unit: bigint; longest: bigint } {
  const steps = statementsOf(task.loop).flatMap((part) => {
    if (!("target" in part) || !mentionsAny(distance, new Set([part.target]))) return [];
    if (part.kind === "draw") return [1n];
    const moved = substitute(distance, new Map([[part.target, withoutFloorAtZero(part.value)]]));
    const step = E.constantOf(plain(E.subtract(moved, distance)));
    return [step && Q.isInteger(step) ? Q.abs(step).numerator : 1n];
  });
  return { unit: steps.reduce(Q.gcd, 0n) || 1n, longest: steps.reduce((a, b) => (a > b ? a : b), 1n) };
}

function withoutFloorAtZero(value: Expression): Expression {
  const isFloored = value.kind === "call" && value.name === "max";
  return (isFloored && value.operands.find((operand) => !E.constantOf(operand))) || value;
}

function residueClasses(distance: Expression, period: bigint): Condition[] {
  const remainder = E.remainder(distance, E.number(period));
  const count = period <= LONGEST_PERIOD ? Number(period) - 1 : 0;
  return Array.from({ length: count }, (_, index) => compare(remainder, "==", E.number(index + 1)));
}

/** The states from which one or two steps can cross the boundary. */
function lastSteps(distance: Expression, longest: bigint): Condition[] {
  const count = Math.min(Number(longest) + 1, 4);
  return Array.from({ length: count }, (_, index) =>
    normalCondition(compare(distance, "==", E.number(index + 1)), new Map()),
  );
}
