/** Random states, drawn by type and under a condition. */
import { concatenated, entryOf } from "../../../algebra/collections";
import type { Comparison, Condition } from "../../../algebra/condition";
import { holds, type Valuation } from "../../../algebra/evaluate";
import { print } from "../../../algebra/print";
import * as Q from "../../../algebra/rational";
import type { Random } from "../../../core/random";
import { isIntegerType, TYPE_RANGES, type Variables, type VariableType } from "../../../core/variables";
import { closed, tighter, type End } from "../../../algebra/range";
import { regionAround, type Region } from "../../../program/states";
import { boundsOn, integersBetween, linearConstraint } from "../../../program/linear-bounds";

export interface StateSpace extends Region {
  /** The largest magnitude drawn; where the condition rules that out, the largest distance from its bounds. */
  readonly upTo: number;
}

/**
 * Up to `count` states, fewer where the condition is hard to hit; a state may come twice. The linear
 * comparisons of the condition steer the draws, so that `x == 8000000 && y > x` is met at once.
 */
export function sampleStates(space: StateSpace, count: number, random: Random): Valuation[] {
  const plans = new Map<string, readonly Plan[]>();
  const states: Valuation[] = [];
  for (
    let attempt = 0;
    states.length < count && attempt < ATTEMPTS_PER_STATE * (states.length + 10);
    attempt++
  ) {
    const comparisons = pickDisjunct(space.condition, random);
    const own = entryOf(plans, comparisons.map(print).join(";"), () => plansFor(space, comparisons));
    const state = drawState(own, random);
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
  return concatenated(condition.operands, (operand) => pickDisjunct(operand, random));
}

type Draw = (random: Random) => Q.Rational | undefined;

/** How to draw one variable, given those drawn before it. */
interface Plan {
  readonly name: string;
  /** Whether a constraint ties it to another variable. */
  readonly isTied: boolean;
  readonly given: (drawn: Valuation) => Draw;
}

function plansFor({ variables, upTo }: StateSpace, comparisons: readonly Comparison[]): Plan[] {
  const constraints = comparisons.map(linearConstraint).filter((own) => own !== undefined);
  return Array.from(variables, ({ 0: name, 1: type }): Plan => {
    const own = constraints.filter(({ coefficients }) => coefficients.has(name));
    const given = (drawn: Valuation): Draw => drawWithin(type, boundsOn(name, own, drawn), upTo);
    const alone = own.every(({ coefficients }) => coefficients.size === 1) && given(new Map());
    return { name, isTied: !alone, given: alone ? () => alone : given };
  });
}

/** Draws the variables that are tied in a random order, each within the bounds that the earlier ones leave it. */
function drawState(plans: readonly Plan[], random: Random): Valuation | undefined {
  const order = plans.some(({ isTied }) => isTied)
    ? plans
        .map((plan) => ({ plan, rank: random.bits() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ plan }) => plan)
    : plans;
  const drawn = new Map<string, Q.Rational>();
  for (const { name, given } of order) {
    const value = given(drawn)(random);
    if (!value) return undefined;
    drawn.set(name, value);
  }
  if (order === plans) return drawn;
  const state = new Map<string, Q.Rational>();
  for (const { name } of plans) state.set(name, drawn.get(name)!);
  return state;
}

function drawWithin(type: VariableType, bounds: { low?: End; high?: End }, upTo: number): Draw {
  const { lower, upper } = TYPE_RANGES[type];
  const low = lower ? tighter(bounds.low, lower, 1) : bounds.low;
  const high = upper ? tighter(bounds.high, upper, -1) : bounds.high;
  const reach = Q.of(Math.ceil(upTo));
  const isAbove = low && Q.sign(low.value) > 0;
  const isBelow = high && Q.sign(high.value) < 0;
  const from = tighter(low, closed(Q.subtract(isBelow ? high.value : Q.ZERO, reach)), 1);
  const to = tighter(high, closed(Q.add(isAbove ? low.value : Q.ZERO, reach)), -1);
  if (isIntegerType(type)) {
    const { 0: first, 1: last } = integersBetween(from, to);
    const span = Number(last - first);
    return (random) => (span < 0 ? undefined : Q.of(first + BigInt(random.integer(0, span))));
  }
  const width = Q.subtract(to.value, from.value);
  if (Q.sign(width) < 0 || (Q.isZero(width) && (from.isOpen || to.isOpen))) return () => undefined;
  return (random) => {
    const step = random.integer(from.isOpen ? 1 : 0, GRID_STEPS - (to.isOpen ? 1 : 0));
    return Q.add(from.value, Q.multiply(width, Q.of(step, GRID_STEPS)));
  };
}
