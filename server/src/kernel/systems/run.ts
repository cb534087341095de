/** Follows one run of a system: exactly while it can, and within a validated enclosure after that. */
import { gapOf } from "../../algebra/comparison";
import {
  and,
  compare,
  FALSE,
  isTruth,
  signSatisfies,
  TRUE,
  type Comparison,
  type Condition,
} from "../../algebra/condition";
import { expand, type Atoms } from "../../algebra/expand";
import { add, constantOf, isTotal, number, variable, ZERO, type Expression } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import * as P from "../../algebra/polynomial";
import { mentionsAny } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import { continuousWhere } from "../../algebra/smoothness";
import { nodesOf, substitute, variablesOf } from "../../algebra/traverse";
import type { Deadline } from "../../core/deadline";
import type { Enclosed, RunStep, System, Transition } from "../../core/system";
import { isIntegerType, type Point } from "../../core/variables";
import { Integrator, rateOf, type Stride } from "../../provers/flows/integrator";
import { boxOf, imageOf, zonotopeOf, type Zonotope } from "../../provers/flows/zonotope";
import { placesOf, type Box, type Places } from "../../provers/intervals/box";
import { constraintOf, contract, Enclosure, rangeSatisfies } from "../../provers/intervals/enclosure";
import { holdsAt, isCounterexample } from "../../provers/points/point-check";
import { holdsBetween, polynomialSolution } from "./polynomial-flow";

export interface Move {
  /** The place in the system of a flow or a jump. */
  readonly transition: number;
  readonly inputs: Point;
  /** Of a flow: how long it runs. */
  readonly duration?: Q.Rational;
  /** Of a flow: it ends sooner, where this function first falls to 0. */
  readonly until?: Expression;
}

const MOST_STRIDES = 30_000;
const MOST_HALVINGS = 4;
const MOST_EXACT_BITS = 2_000;
/** As a share of the flow's duration. */
const SHORTEST_STRIDE = 1e-10;

export class Run {
  readonly steps: RunStep[] = [];
  private readonly names: readonly string[];
  private readonly places: Places;
  private exact: Map<string, Expression>;
  private set: Zonotope;
  /** Functions that are exactly 0 at the state. */
  private zeros: Expression[] = [];
  private time: Enclosed = ZERO;
  private strides = 0;

  /** The start gives each state variable a value. */
  constructor(
    private readonly system: System,
    start: Point,
    private readonly deadline: Deadline,
  ) {
    this.names = [...system.variables.keys()];
    this.places = placesOf(this.names);
    this.exact = new Map(this.names.map((name) => [name, start.get(name)!]));
    this.set = zonotopeOf([...this.exact.values()].map(rangeOf));
    this.record("start", undefined, new Map());
  }

  /** Whether the move was shown to be possible. If not, the run is of no further use. */
  take(move: Move): boolean {
    const { transitions, inputs, inputRanges, ranges } = this.system;
    const own = transitions[move.transition];
    const values = new Map([...move.inputs].filter(([name]) => inputs.has(name)));
    if (!own || !isCounterexample({ variables: inputs, assumption: inputRanges, goal: FALSE }, values))
      return false;
    const fixed = new Map([
      ...values,
      ...[...this.exact].filter(([name]) => own.kind === "jump" || !own.equations.has(name)),
    ]);
    const equations = new Map([...own.equations].map(([name, value]) => [name, substitute(value, fixed)]));
    const guard = substitute(own.guard, values);
    if (!this.satisfies(guard)) return false;
    const isTaken =
      own.kind === "jump"
        ? this.jump(equations) && this.satisfies(ranges)
        : this.flow(
            equations,
            substitute(and(ranges, guard), fixed),
            move.duration,
            move.until && substitute(move.until, fixed),
          );
    if (isTaken) this.record(own.kind, move.transition, values);
    return isTaken;
  }

  /** Whether the condition surely holds at the state. */
  satisfies(condition: Condition): boolean {
    return holdsGiven(condition, (comparison) => {
      const known = substitute(comparison, this.exact);
      if (variablesOf(known).size === 0) return holdsAt(known, new Map()) === true;
      const gap = substitute(gapOf(comparison), this.exact);
      const isZero = this.zeros.some((zero) => sideOf(gap, substitute(zero, this.exact)) !== 0);
      return isZero
        ? signSatisfies(0, comparison.relation)
        : constraintOf(known, this.places).holdsOn(this.box) === true;
    });
  }

  private get box(): Box {
    return boxOf(this.set).map((side, place) => {
      const value = this.exact.get(this.names[place]!);
      return value ? rangeOf(value) : side;
    });
  }

  private jump(equations: ReadonlyMap<string, Expression>): boolean {
    const map = this.names.map((name) => new Enclosure(equations.get(name) ?? variable(name), this.places));
    const image = imageOf(this.set, map);
    if (!image) return false;
    this.set = image;
    this.forget(equations);
    for (const [name, value] of equations) {
      const exact = constantOf(value);
      if (exact && Q.size(exact) <= MOST_EXACT_BITS) this.exact.set(name, number(exact));
      if (isIntegerType(this.system.variables.get(name)!) && !(exact && Q.isInteger(exact))) return false;
    }
    return true;
  }

  private flow(
    equations: ReadonlyMap<string, Expression>,
    domain: Condition,
    duration?: Q.Rational,
    until?: Expression,
  ): boolean {
    const integrator = Integrator.of(equations, this.names);
    if (!integrator || !duration || Q.sign(duration) <= 0) return false;
    if (!until && this.flowExactly(equations, domain, duration)) return true;
    if (until && !isTruth(continuousWhere(until, new Set(this.names)) ?? FALSE, true)) return false;
    const wanted = and(domain, until ? compare(until, ">=", ZERO) : TRUE);
    const gaps = new Map(
      nodesOf(wanted)
        .filter((node) => node.kind === "comparison")
        .map((part) => [part, new Enclosure(gapOf(part), this.places)]),
    );
    let holding = new Set([...gaps.keys()].filter((part) => this.satisfies(part)));
    if (!holdsGiven(wanted, (part) => holding.has(part))) return false;
    /** A comparison holds throughout a stride if it does on the whole tube, or at first and with a margin that never falls. */
    const keptBy = (stride: Stride): Set<Comparison> =>
      new Set(
        [...gaps].flatMap(([part, gap]) => {
          const relation = ({ "<": ">", "<=": ">=" } as const)[part.relation as "<" | "<="] ?? part.relation;
          if (rangeSatisfies(gap.range(stride.tube), relation) && gap.isDefined) return [part];
          return holding.has(part) && rangeSatisfies(rateOf(gap, stride), relation[0] === ">" ? ">=" : "==")
            ? [part]
            : [];
        }),
      );
    const whole = I.fromRational(duration);
    let [elapsed, length, box] = [I.ZERO, whole.high / 8, this.box];
    this.forget(equations);
    while (length > SHORTEST_STRIDE * whole.high) {
      if (++this.strides > MOST_STRIDES) return false;
      this.deadline.check();
      const left = I.subtract(whole, elapsed);
      const isLast = 1.5 * length >= left.low;
      const stride = integrator.step(this.set, isLast ? left : I.of(length), box);
      const kept = stride && stride.strain <= 1 ? keptBy(stride) : undefined;
      if (!stride || !kept || !holdsGiven(wanted, (part) => kept.has(part))) {
        length = Math.min(length, left.low) / 2;
        continue;
      }
      [this.set, box, holding, elapsed] = [stride.end, boxOf(stride.end), kept, I.add(elapsed, I.of(length))];
      if (stride.strain < 0.1) length *= 1.4;
      if (!isLast) continue;
      this.pass(duration);
      return true;
    }
    // The function is not negative now. If it is negative a little later, it has a first zero in between.
    for (; until && length < whole.high; length *= 2) {
      const stride = integrator.step(this.set, I.of(length), box);
      if (!stride || !(new Enclosure(until, this.places).range(boxOf(stride.end)).high < 0)) continue;
      const kept = keptBy(stride);
      const isImplied = (part: Comparison): boolean =>
        (part.relation === "<=" || part.relation === ">=") && sideOf(gapOf(part), until) > 0;
      this.time = later(this.time, I.add(elapsed, I.of(0, length)));
      return (
        holdsGiven(domain, (part) => kept.has(part) || isImplied(part)) && this.stopAt(until, stride.tube)
      );
    }
    return false;
  }

  /** Such a run may touch the edge of its domain, and end exactly on a guard. Nothing changes if this fails. */
  private flowExactly(equations: Point, domain: Condition, duration: Q.Rational): boolean {
    const solution = polynomialSolution(equations, this.exact);
    if (!solution) return false;
    const stays = (from: Q.Rational, to: Q.Rational, halvings: number): boolean => {
      if (holdsGiven(domain, (part) => holdsBetween(part, solution, from, to))) return true;
      const middle = Q.divide(Q.add(from, to), Q.of(2));
      return halvings > 0 && stays(from, middle, halvings - 1) && stays(middle, to, halvings - 1);
    };
    const end = [...solution].map(([name, value]) => [name, P.valueAt(value, () => duration)] as const);
    if (end.some(([, value]) => Q.size(value) > MOST_EXACT_BITS) || !stays(Q.ZERO, duration, MOST_HALVINGS))
      return false;
    this.forget(equations);
    for (const [name, value] of end) this.exact.set(name, number(value));
    this.set = zonotopeOf(this.box);
    this.pass(duration);
    return true;
  }

  private pass(duration: Q.Rational): void {
    this.time =
      "kind" in this.time ? add(this.time, number(duration)) : later(this.time, I.fromRational(duration));
  }

  private stopAt(zero: Expression, tube: Box): boolean {
    const box = contract(constraintOf(compare(zero, "==", ZERO), this.places), tube);
    if (!box) return false;
    this.set = zonotopeOf(box);
    this.zeros.push(zero);
    for (const name of variablesOf(zero).size === 1 ? variablesOf(zero) : []) {
      const [constant, slope, ...higher] = P.coefficientsIn(expand(zero, new Map()), name).map(P.constantOf);
      if (constant && slope && higher.length === 0)
        this.exact.set(name, number(Q.negate(Q.divide(constant, slope))));
    }
    return true;
  }

  private forget(equations: Transition["equations"]): void {
    const changed = new Set(equations.keys());
    for (const name of changed) this.exact.delete(name);
    this.zeros = this.zeros.filter((zero) => !mentionsAny(zero, changed));
  }

  private record(kind: RunStep["kind"], transition: number | undefined, inputs: Point): void {
    const values = this.box.map(({ low, high }, place): [string, Enclosed] => {
      const name = this.names[place]!;
      return [name, this.exact.get(name) ?? [low, high]];
    });
    this.steps.push({ kind, transition, inputs, time: this.time, state: new Map(values) });
  }
}

function holdsGiven(condition: Condition, holds: (comparison: Comparison) => boolean): boolean {
  if (condition.kind === "truth") return condition.value;
  if (condition.kind === "comparison") return holds(condition);
  return condition.operands[condition.kind === "and" ? "every" : "some"]((part) => holdsGiven(part, holds));
}

/** The sign of the number by which one function is a multiple of the other everywhere, or 0 if there is none. */
function sideOf(first: Expression, second: Expression): number {
  const atoms: Atoms = new Map();
  const [a, b] = [first, second].map((own) => expand(own, atoms)) as [P.Polynomial, P.Polynomial];
  if (!isTotal(first) || a.size === 0 || b.size === 0) return 0;
  const scaled = P.scale(b, Q.divide(P.content(a), P.content(b)));
  return P.equals(a, scaled) ? 1 : P.equals(a, P.negate(scaled)) ? -1 : 0;
}

function rangeOf(constant: Expression): I.Interval {
  return new Enclosure(constant, new Map()).range([]);
}

function later(time: Enclosed, duration: I.Interval): Enclosed {
  const { low, high } = I.add("kind" in time ? rangeOf(time) : I.of(...time), duration);
  return [low, high];
}
