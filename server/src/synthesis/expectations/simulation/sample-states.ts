/** Random states, drawn by type and under a condition. */
import { remembered } from "../../../algebra/collections";
import { conjunctsOf, type Comparison, type Condition } from "../../../algebra/condition";
import { holds, type Valuation } from "../../../algebra/evaluate";
import * as Q from "../../../algebra/rational";
import type { Random } from "../../../core/random";
import { boundsOfTypes, isIntegerType, type Variables, type VariableType } from "../../../core/variables";
import { closed, tighter, type End } from "../../../algebra/range";
import { regionAround, type Region } from "../../../program/states";
import { boundsOn, integersBetween, linearConstraint, type Constraint } from "../../../program/linear-bounds";

export interface StateSpace extends Region {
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

/** Up to `count` states for each largest magnitude, in turn. */
export function sampleAtScales(
  region: Region,
  scales: readonly number[],
  count: number,
  random: Random,
): Valuation[] {
  return scales.flatMap((upTo) => sampleStates({ ...region, upTo }, count, random));
}

/** The part of a space that matters to the named variables. */
export function spaceAround(
  names: Iterable<string>,
  variables: Variables,
  condition: Condition,
  upTo: number,
): StateSpace {
  return { ...regionAround(names, { variables, condition }), upTo };
}

const ATTEMPTS_PER_STATE = 60;
/** Values that need not be integers lie on a grid of this many steps. */
const GRID_STEPS = 100;

function pickDisjunct(condition: Condition, random: Random): Comparison[] {
  if (condition.kind === "truth") return [];
  if (condition.kind === "comparison") return [condition];
  if (condition.kind === "or") return pickDisjunct(random.pick(condition.operands), random);
  return condition.operands.flatMap((operand) => pickDisjunct(operand, random));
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

function drawValue(
  type: VariableType,
  { low, high }: { low?: End; high?: End },
  upTo: number,
  random: Random,
): Q.Rational | undefined {
  const reach = Q.of(Math.ceil(upTo));
  const isAbove = low && Q.sign(low.value) > 0;
  const isBelow = high && Q.sign(high.value) < 0;
  const from = tighter(low, closed(Q.subtract(isBelow ? high.value : Q.ZERO, reach)), 1);
  const to = tighter(high, closed(Q.add(isAbove ? low.value : Q.ZERO, reach)), -1);
  if (isIntegerType(type)) {
    const [first, last] = integersBetween(from, to);
    return first <= last ? Q.of(first + BigInt(random.integer(0, Number(last - first)))) : undefined;
  }
  const width = Q.subtract(to.value, from.value);
  if (Q.sign(width) < 0 || (Q.isZero(width) && (from.isOpen || to.isOpen))) return undefined;
  const step = random.integer(from.isOpen ? 1 : 0, GRID_STEPS - (to.isOpen ? 1 : 0));
  return Q.add(from.value, Q.multiply(width, Q.of(step, GRID_STEPS)));
}
