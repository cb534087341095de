/** Expressions and conditions over boxes: outward-rounded evaluation, and contraction in the manner of HC4. */
import { signSatisfies, type Comparison, type Condition, type Relation } from "../../algebra/condition";
import { guardsOf, subtract, type Expression, type Series } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import { PI } from "../../algebra/interval-functions";
import { print } from "../../algebra/print";
import { childrenOf } from "../../algebra/traverse";
import { hasShrunk, placesOf, type Box, type Places } from "./box";
import { operationOf, type Operation } from "./operations";

export interface Constraint {
  /** `true` if the condition holds throughout the box, `false` if nowhere in it, else `undefined`. */
  holdsOn(box: Box): boolean | undefined;
  /** Narrows the box in place, once, losing no point where the condition holds. False if none is left. */
  narrow(box: I.Interval[]): boolean;
}

export function constraintOf(condition: Condition, places: Places): Constraint {
  if (condition.kind === "truth") return { holdsOn: () => condition.value, narrow: () => condition.value };
  if (condition.kind === "comparison") return comparisonConstraint(condition, places);
  const parts = condition.operands.map((operand) => constraintOf(operand, places));
  const decisive = condition.kind === "or";
  return {
    holdsOn: (box) => {
      const outcomes = parts.map((part) => part.holdsOn(box));
      return outcomes.includes(decisive) ? decisive : outcomes.includes(undefined) ? undefined : !decisive;
    },
    narrow: (box) => (decisive ? narrowToAny(parts, box) : parts.every((part) => part.narrow(box))),
  };
}

const MOST_CONTRACTION_ROUNDS = 30;

/** A box inside this one with all of its points that satisfy the constraint, or nothing if there are none. */
export function contract(constraint: Constraint, box: Box): Box | undefined {
  const narrowed = box.slice();
  for (let round = 0; round < MOST_CONTRACTION_ROUNDS; round++) {
    const before = narrowed.slice();
    if (!constraint.narrow(narrowed)) return undefined;
    if (!hasShrunk(before, narrowed)) break;
  }
  return narrowed;
}

/** A subterm, with what the last evaluation found. */
interface Step {
  value: I.Interval;
  /** Whether it has a value throughout the box. */
  isDefined: boolean;
  /** The derivative of the whole expression by this subterm. */
  slope: I.Interval;
  readonly operands: readonly Step[];
  readonly place?: number;
  readonly operation?: Operation;
  /** With a guard, the step is its one operand where the guard holds and 0 elsewhere. */
  readonly guard?: Constraint;
  guardHolds?: boolean;
}

/** An expression ready for evaluation over many boxes. */
export class Enclosure {
  /** Operands come before their operation. */
  private readonly steps: Step[] = [];
  private readonly known = new Map<Expression | string, Step>();
  private readonly root: Step;

  constructor(
    expression: Expression,
    private readonly places: Places,
  ) {
    this.root = this.stepOf(expression);
  }

  /** Whether the expression has a value throughout the box last given to `range`. */
  get isDefined(): boolean {
    return this.root.isDefined;
  }

  /** Holds every value that the expression takes in the box. */
  range(box: Box): I.Interval {
    for (const step of this.steps) {
      if (step.place !== undefined) step.value = box[step.place]!;
      else if (step.operation) evaluateOperation(step, step.operation);
      else if (step.guard) evaluateGuarded(step, step.guard.holdsOn(box));
    }
    return this.root.value;
  }

  /** Narrows the box last given to `range` to where the value may lie in `target`. False if nothing is left. */
  narrow(box: I.Interval[], target: I.Interval): boolean {
    return narrowStep(this.root, target, box);
  }

  /** Holds the gradient throughout the box last given to `range`, if the expression is defined there. */
  gradient(): I.Interval[] {
    const gradient = new Array<I.Interval>(this.places.size).fill(I.ZERO);
    for (const step of this.steps) step.slope = I.ZERO;
    this.root.slope = I.ONE;
    for (let index = this.steps.length - 1; index >= 0; index--) {
      const step = this.steps[index]!;
      if (step.place !== undefined) gradient[step.place] = step.slope;
      if (step.guard && step.guardHolds === undefined) return gradient.fill(I.REALS);
      if (step.slope === I.ZERO || step.operands.length === 0 || step.guardHolds === false) continue;
      const slopes = step.operation?.slopes(step.value, valuesOf(step.operands)) ?? [I.ONE];
      step.operands.forEach((operand, at) => {
        operand.slope = I.add(operand.slope, I.multiply(step.slope, slopes[at]!));
      });
    }
    return gradient;
  }

  private stepOf(expression: Expression): Step {
    const key = expression.kind === "variable" ? expression.name : expression;
    let step = this.known.get(key);
    if (step) return step;
    step = this.termStep(expression);
    for (const guard of guardsOf(expression)) {
      step = this.append({ operands: [step], guard: constraintOf(guard, this.places) });
    }
    this.known.set(key, step);
    return step;
  }

  /** The step of a term whose guards all hold. */
  private termStep(term: Expression): Step {
    if (term.kind === "number") return this.append({ value: I.fromRational(term.value) });
    if (term.kind === "pi") return this.append({ value: PI });
    if (term.kind === "bracket") return this.append({ value: I.ONE });
    if (term.kind === "variable") {
      const place = this.places.get(term.name);
      if (place === undefined) throw new Error(`no interval for ${term.name}`);
      return this.append({ place });
    }
    const operands = (childrenOf(term) as readonly Expression[]).map((operand) => this.stepOf(operand));
    return this.append({
      operands,
      operation: term.kind === "series" ? operationOfSeries(term) : operationOf(term),
    });
  }

  private append({ value = I.REALS, operands = [], place, operation, guard }: Partial<Step>): Step {
    const step = {
      value,
      isDefined: true,
      slope: I.ZERO,
      operands,
      place,
      operation,
      guard,
      guardHolds: undefined,
    };
    this.steps.push(step);
    return step;
  }
}

const MOST_TERMS = 20_000;

/** Term by term, where the ends leave no doubt which terms there are. */
function operationOfSeries({ operator, index, term, free }: Series): Operation {
  const enclosure = new Enclosure(term, placesOf([index, ...free.map(print)]));
  let isDefined = false;
  return {
    range: ([low, high, ...others]) => {
      const [first, last] = [Math.ceil(low!.low), Math.floor(high!.high)];
      const isSure = Math.ceil(low!.high) === first && Math.floor(high!.low) === last;
      isDefined =
        isSure && Number.isSafeInteger(first) && Number.isSafeInteger(last) && last - first < MOST_TERMS;
      if (!isDefined) return I.REALS;
      let total = operator === "sum" ? I.ZERO : I.ONE;
      for (let own = first; own <= last; own++) {
        total = (operator === "sum" ? I.add : I.multiply)(total, enclosure.range([I.of(own), ...others]));
        isDefined &&= enclosure.isDefined;
      }
      return total;
    },
    isDefined: () => isDefined,
    slopes: (_, operands) => operands.map(() => I.REALS),
  };
}

/** The closure of the numbers that stand in each relation to 0. */
export const ALLOWED: Readonly<Record<Relation, I.Interval>> = {
  "<": I.of(-Infinity, 0),
  "<=": I.of(-Infinity, 0),
  ">": I.NON_NEGATIVE,
  ">=": I.NON_NEGATIVE,
  "==": I.ZERO,
  "!=": I.REALS,
};

/** `true` if every member stands in the relation to 0, `false` if none does. */
export function rangeSatisfies(range: I.Interval, relation: Relation): boolean | undefined {
  if (I.isEmpty(range)) return false;
  const first = Math.sign(range.low);
  const outcome = signSatisfies(first, relation);
  for (let sign = first + 1; sign <= Math.sign(range.high); sign++) {
    if (signSatisfies(sign, relation) !== outcome) return undefined;
  }
  return outcome;
}

function comparisonConstraint({ left, relation, right }: Comparison, places: Places): Constraint {
  const difference = new Enclosure(subtract(left, right), places);
  const holdsOn = (box: Box): boolean | undefined => {
    const outcome = rangeSatisfies(difference.range(box), relation);
    return outcome && !difference.isDefined ? undefined : outcome;
  };
  return { holdsOn, narrow: (box) => holdsOn(box) ?? difference.narrow(box, ALLOWED[relation]) };
}

function narrowToAny(parts: readonly Constraint[], box: I.Interval[]): boolean {
  const left = parts.flatMap((part) => {
    const copy = box.slice();
    return part.narrow(copy) ? [copy] : [];
  });
  if (left.length === 0) return false;
  for (const place of box.keys()) box[place] = left.map((copy) => copy[place]!).reduce(I.hull);
  return true;
}

function evaluateOperation(step: Step, operation: Operation): void {
  const values = valuesOf(step.operands);
  step.value = operation.range(values);
  step.isDefined =
    step.operands.every((operand) => operand.isDefined) && (operation.isDefined?.(values) ?? true);
}

function evaluateGuarded(step: Step, guardHolds: boolean | undefined): void {
  const term = step.operands[0]!;
  step.guardHolds = guardHolds;
  step.value = guardHolds ? term.value : guardHolds === false ? I.ZERO : I.hull(term.value, I.ZERO);
  step.isDefined = guardHolds === false || term.isDefined;
}

/** Requires the step to be defined and in `target`, and passes on what that requires of its operands. */
function narrowStep(step: Step, target: I.Interval, box: I.Interval[]): boolean {
  const value = I.intersect(step.value, target);
  if (I.isEmpty(value)) return false;
  if (value === step.value && step.isDefined) return true;
  step.value = value;
  step.isDefined = true;
  if (step.place !== undefined) {
    box[step.place] = I.intersect(box[step.place]!, value);
    return !I.isEmpty(box[step.place]!);
  }
  if (step.guard) {
    const needsGuard = step.guardHolds || !I.contains(value, 0);
    return !needsGuard || (narrowStep(step.operands[0]!, value, box) && step.guard.narrow(box));
  }
  const targets = step.operation?.invert?.(value, valuesOf(step.operands));
  return step.operands.every((operand, index) => narrowStep(operand, targets?.[index] ?? I.REALS, box));
}

function valuesOf(steps: readonly Step[]): I.Interval[] {
  return steps.map((step) => step.value);
}
