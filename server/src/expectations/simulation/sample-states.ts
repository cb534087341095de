/** Random states, drawn by type and under a condition. */
import { remembered } from "../../algebra/collections";
import { linearDifference } from "../../algebra/comparison";
import { all, conjunctsOf, MIRRORED, type Comparison, type Condition } from "../../algebra/condition";
import { holds, type Valuation } from "../../algebra/evaluate";
import * as P from "../../algebra/polynomial";
import { mentionsAny } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import { variablesOf } from "../../algebra/traverse";
import type { Random } from "../../core/random";
import { boundsOfTypes, isIntegerType, type Variables, type VariableType } from "../../core/variables";

export interface StateSpace {
  readonly variables: Variables;
  readonly condition: Condition;
  /** The largest magnitude drawn; where the condition rules that out, the largest distance from its bounds. */
  readonly upTo: number;
}

/**
 * Up to `count` states, fewer where the condition is hard to hit; a state may come twice. The linear
 * comparisons of the condition steer the draws, so that `x == 8000000 && y > x` is met at once.
 */
export function sampleStates(space: StateSpace, count: number, random: Random): Valuation[] {
  const constraintOf = remembered(linearConstraint);
  const typeBounds = conjunctsOf(boundsOfTypes(space.variables)) as Comparison[];
  const states: Valuation[] = [];
  for (
    let attempt = 0;
    states.length < count && attempt < ATTEMPTS_PER_STATE * (states.length + 10);
    attempt++
  ) {
    const comparisons = [...typeBounds, ...pickDisjunct(space.condition, random)];
    const state = drawState(
      space,
      comparisons.flatMap((comparison) => constraintOf(comparison) ?? []),
      random,
    );
    if (state && holds(space.condition, state)) states.push(state);
  }
  return states;
}

/** The named variables, those that the condition ties to them, and its part about them all. */
export function spaceAround(
  names: Iterable<string>,
  variables: Variables,
  condition: Condition,
  upTo: number,
): StateSpace {
  const kept = new Set(names);
  for (;;) {
    const conjuncts = conjunctsOf(condition).filter(
      (part) => part.kind === "truth" || mentionsAny(part, kept),
    );
    const size = kept.size;
    for (const name of variablesOf(...conjuncts)) kept.add(name);
    if (kept.size > size) continue;
    return {
      variables: new Map([...variables].filter(([name]) => kept.has(name))),
      condition: all(conjuncts),
      upTo,
    };
  }
}

const ATTEMPTS_PER_STATE = 60;
/** Values that need not be integers lie on a grid of this many steps. */
const GRID_STEPS = 100;

/** `constant + Σ coefficient · variable`, in some relation to 0. */
interface Constraint {
  readonly coefficients: ReadonlyMap<string, Q.Rational>;
  readonly constant: Q.Rational;
  readonly relation: Comparison["relation"];
}

interface Bound {
  readonly value: Q.Rational;
  readonly isStrict: boolean;
}

function pickDisjunct(condition: Condition, random: Random): Comparison[] {
  if (condition.kind === "truth") return [];
  if (condition.kind === "comparison") return [condition];
  if (condition.kind === "or") return pickDisjunct(random.pick(condition.operands), random);
  return condition.operands.flatMap((operand) => pickDisjunct(operand, random));
}

function linearConstraint(comparison: Comparison): Constraint | undefined {
  const { relation } = comparison;
  const difference = relation === "!=" ? undefined : linearDifference(comparison);
  return (
    difference && {
      coefficients: P.slopesOf(difference),
      constant: P.coefficientOf(difference, []),
      relation,
    }
  );
}

/** Draws the variables in a random order, each within the bounds that the earlier ones leave it. */
function drawState(
  space: StateSpace,
  constraints: readonly Constraint[],
  random: Random,
): Valuation | undefined {
  const order = [...space.variables]
    .map((entry) => ({ entry, rank: random.bits() }))
    .sort((a, b) => a.rank - b.rank);
  const drawn = new Map<string, Q.Rational>();
  for (const [name, type] of order.map(({ entry }) => entry)) {
    const value = drawValue(type, boundsOn(name, constraints, drawn), space.upTo, random);
    if (!value) return undefined;
    drawn.set(name, value);
  }
  return new Map([...space.variables.keys()].map((name) => [name, drawn.get(name)!]));
}

function boundsOn(
  name: string,
  constraints: readonly Constraint[],
  drawn: Valuation,
): { low?: Bound; high?: Bound } {
  let low: Bound | undefined;
  let high: Bound | undefined;
  for (const { coefficients, constant, relation } of constraints) {
    const slope = coefficients.get(name);
    if (!slope) continue;
    const others = [...coefficients].filter(([other]) => other !== name);
    if (others.some(([other]) => !drawn.has(other))) continue;
    const rest = others.reduce(
      (total, [other, factor]) => Q.add(total, Q.multiply(factor, drawn.get(other)!)),
      constant,
    );
    const solved = Q.sign(slope) > 0 ? relation : MIRRORED[relation];
    const bound = { value: Q.divide(Q.negate(rest), slope), isStrict: solved.length === 1 };
    if (solved[0] !== "<") low = tighter(low, bound, 1);
    if (solved[0] !== ">") high = tighter(high, bound, -1);
  }
  return { low, high };
}

function tighter(known: Bound | undefined, bound: Bound, direction: 1 | -1): Bound {
  const order = known ? direction * Q.compare(bound.value, known.value) : 1;
  return !known || order > 0 || (order === 0 && bound.isStrict) ? bound : known;
}

function drawValue(
  type: VariableType,
  { low, high }: { low?: Bound; high?: Bound },
  upTo: number,
  random: Random,
): Q.Rational | undefined {
  const reach = Q.of(Math.ceil(upTo));
  const nearZero = (value: Q.Rational): Bound => ({ value, isStrict: false });
  const isAbove = low && Q.sign(low.value) > 0;
  const isBelow = high && Q.sign(high.value) < 0;
  const from = tighter(low, nearZero(Q.subtract(isBelow ? high.value : Q.ZERO, reach)), 1);
  const to = tighter(high, nearZero(Q.add(isAbove ? low.value : Q.ZERO, reach)), -1);
  if (isIntegerType(type)) {
    const first = from.isStrict ? Q.floor(from.value) + 1n : Q.ceil(from.value);
    const last = to.isStrict ? Q.ceil(to.value) - 1n : Q.floor(to.value);
    return first <= last ? Q.of(first + BigInt(random.integer(0, Number(last - first)))) : undefined;
  }
  const width = Q.subtract(to.value, from.value);
  if (Q.sign(width) < 0 || (Q.isZero(width) && (from.isStrict || to.isStrict))) return undefined;
  const step = random.integer(from.isStrict ? 1 : 0, GRID_STEPS - (to.isStrict ? 1 : 0));
  return Q.add(from.value, Q.multiply(width, Q.of(step, GRID_STEPS)));
}
