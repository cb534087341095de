/** Runs of a system in floating point. They only propose: examples, counterexamples and pictures. */
import { gapOf } from "../../algebra/comparison";
import { approximate, type Compiled } from "../../algebra/compile";
import type { Condition } from "../../algebra/condition";
import { negate, variable, ZERO, type Expression } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import { comparisonsIn, distinct, mentionsAny } from "../../algebra/queries";
import { lieDerivative } from "../../algebra/smoothness";
import type { Transition } from "../../core/system";
import { isIntegerType } from "../../core/variables";
import { forbidden } from "../../kernel/systems/check";
import type { Move } from "../../kernel/systems/run";
import { compileTemplate, type TemplateValues } from "../interpolants/learning/template";
import { robustnessOf, TOLERANCE } from "./robustness";
import type { StateSpace } from "./state-space";

/** The state within a mode, the inputs, and then the values of the mode. */
export type State = Float64Array;

export interface Trace {
  readonly states: State[];
  /** The states to which a jump led. */
  readonly jumps: Set<State>;
  /** How far the run got into the forbidden set. It is negative if the run stayed outside. */
  depth: number;
  /** The moves that lead to that depth, each with the state after it. */
  path: readonly Leg[];
}

export interface Leg extends Omit<Move, "duration" | "inputs"> {
  readonly duration: number;
  readonly end: State;
}

/** In units of the scales. */
const LONGEST_STRIDE = 0.04;
const LOCAL_ERROR = 1e-5;
const STRIDES_WHILE_UNSAFE = 3;
const INPUT_LEVELS = 8;

interface Stop {
  readonly length: number;
  readonly until: Expression;
  readonly end: State;
}

interface Dynamics {
  readonly index: number;
  readonly transition: Transition;
  readonly values: TemplateValues;
  readonly isEnabled: (state: State) => boolean;
  /** Of a flow: the functions at whose zeros it may have to stop. */
  readonly events: readonly Expression[];
  readonly eventValues: TemplateValues;
}

export class Simulator {
  readonly names: readonly string[];
  private readonly dynamics: readonly Dynamics[];
  readonly depthAt: Compiled<number>;
  readonly isInRanges: (state: State) => boolean;
  private readonly units: Float64Array;
  private readonly slopes: Float64Array[];
  /** Of the last stride: its error and its length, as the larger share of what is allowed. */
  private error = 0;
  private readonly modeValues: readonly (readonly number[])[];

  /** With `seeksTangents`, a flow also stops where it only touches a guard or the forbidden set. */
  constructor(
    private readonly space: StateSpace,
    seeksTangents = false,
  ) {
    const { system, problem, scales } = space;
    const names = (this.names = [...space.withInputs, ...space.modeNames]);
    const test = (condition: Condition): ((state: State) => boolean) => {
      const depth = robustnessOf(condition, names);
      return (state) => depth(state) >= -TOLERANCE;
    };
    const unsafe = forbidden(problem);
    const stops = [
      ...comparisonsIn(...system.transitions.flatMap(({ kind, guard }) => (kind === "jump" ? [guard] : []))),
      ...comparisonsIn(unsafe).filter(({ relation }) => relation === "=="),
    ];
    this.dynamics = system.transitions.map((transition, index) => {
      const { kind, equations, guard } = transition;
      const watched = kind === "flow" ? [...comparisonsIn(guard, system.ranges), ...stops] : [];
      const touched = kind === "flow" && seeksTangents ? [...stops, ...comparisonsIn(unsafe)] : [];
      const rates = touched.flatMap((part) => lieDerivative(gapOf(part), equations) ?? []);
      const gaps = distinct([...watched.map(gapOf), ...rates]).filter((gap) =>
        mentionsAny(gap, new Set(equations.keys())),
      );
      return {
        index,
        transition,
        values: compileTemplate(
          names.map((name) => equations.get(name) ?? (kind === "flow" ? ZERO : variable(name))),
          names,
        ),
        isEnabled: test(guard),
        events: gaps,
        eventValues: compileTemplate(gaps, names),
      };
    });
    this.depthAt = robustnessOf(unsafe, names);
    this.isInRanges = test(system.ranges);
    this.units = Float64Array.from(names, (name) => scales.get(name) || 1);
    this.modeValues = space.modes.map((mode) => [...mode.values()].map(approximate));
    this.slopes = Array.from({ length: 5 }, () => new Float64Array(names.length));
  }

  stateOf(point: ArrayLike<number>, mode: number): State {
    const { names, withInputs } = this.space;
    const state = new Float64Array(this.names.length);
    for (let place = 0; place < names.length; place++) state[place] = point[place]!;
    state.set(this.modeValues[mode]!, withInputs.length);
    return state;
  }

  /** The place in the space's modes, or -1. */
  modeOf(state: ArrayLike<number>): number {
    const start = this.space.withInputs.length;
    return this.modeValues.findIndex((values) => values.every((value, at) => value === state[start + at]));
  }

  /** `choice` gives the numbers in [0, 1) from which the run takes its inputs, its times and its transitions. */
  run(start: State, choice: () => number, mostSteps: number): Trace {
    const trace: Trace = { states: [start], jumps: new Set(), depth: this.depthAt(start), path: [] };
    const [restlessness, eagerness] = [
      choice() < 0.25 ? 0 : choice() ** 2,
      [0.1, 0.5, 1][Math.floor(3 * choice())]!,
    ];
    const pace = 10 ** (1.6 * choice() - 0.6);
    const isGreedy = this.space.system.inputs.size > 0 && choice() < 0.25;
    const legs: Leg[] = [];
    let [state, stalls, isBlocked] = [this.withNewInputs(start, choice), 0, false];
    for (
      let turn = 0;
      trace.states.length < mostSteps && stalls < 8 && trace.depth < -TOLERANCE && turn < 2 * mostSteps;
      turn++
    ) {
      if (isGreedy && stalls === 0) state = this.withPumpingInputs(state, start, choice);
      else if (choice() < restlessness || stalls > 1) state = this.withNewInputs(state, choice);
      const enabled = this.dynamics.filter(({ isEnabled }) => isEnabled(state));
      const [flows, jumps] = [enabled.filter(isFlow), enabled.filter((one) => !isFlow(one))];
      const isJump =
        jumps.length > 0 &&
        (flows.length === 0 ||
          isBlocked ||
          (choice() < eagerness && !trace.jumps.has(trace.states.at(-1)!)) ||
          choice() < 0.1);
      const options = isJump ? jumps : flows;
      const chosen = options[Math.floor(choice() * options.length)];
      const before = trace.states.length;
      if (chosen && isJump) this.jump(chosen, state, legs, trace);
      else if (chosen) this.flow(chosen, state, pace * (0.5 + choice()), legs, trace, mostSteps);
      const hasMoved = trace.states.length > before;
      [stalls, isBlocked] = [hasMoved ? 0 : stalls + 1, !hasMoved && !isJump];
      if (hasMoved) state = trace.states.at(-1)!;
    }
    return trace;
  }

  /** Evenly spaced states of a flow, for a picture. */
  follow(flow: number, start: State, duration: number): State[] {
    const states = [start];
    const count = Math.min(4000, 20 + Math.ceil(40 * duration));
    for (let step = 1; step < count; step++)
      states.push(this.stride(this.dynamics[flow]!, states.at(-1)!, duration / count));
    return states.filter((state) => state.every(Number.isFinite));
  }

  /** The values of a flow's field or of a jump's map. */
  valuesOf(transition: number, state: State): State {
    const values = new Float64Array(state.length);
    this.dynamics[transition]!.values(state, values, 0);
    return values;
  }

  canTake(transition: number, state: State): boolean {
    return this.dynamics[transition]!.isEnabled(state) && this.isInRanges(state);
  }

  private jump({ index }: Dynamics, state: State, legs: Leg[], trace: Trace): void {
    const end = this.valuesOf(index, state);
    if (!end.every(Number.isFinite) || !this.isInRanges(end)) return;
    trace.jumps.add(end);
    legs.push({ transition: index, duration: 0, end });
    this.visit(end, legs, trace);
  }

  /** For about the time in which it would cross `reach` units at its first speed, or until something may happen. */
  private flow(
    flow: Dynamics,
    start: State,
    reach: number,
    legs: Leg[],
    trace: Trace,
    mostSteps: number,
  ): void {
    const last = legs.at(-1);
    const inputs = (state: State): string =>
      state.slice(this.space.names.length, this.space.withInputs.length).join();
    let isBegun = last?.transition === flow.index && inputs(last.end) === inputs(start);
    let [state, elapsed] = [start, isBegun ? last!.duration : 0];
    const speed = this.size(this.valuesOf(flow.index, start));
    if (!(speed > 1e-9 && speed < Infinity)) return;
    const duration = Number(
      (
        1.1 * elapsed +
        Math.min(reach / speed, 4 * elapsed || Infinity) / (this.dynamics.length > 1 || inputs(start) ? 4 : 1)
      ).toPrecision(2),
    );
    let [length, unsafeStrides] = [LONGEST_STRIDE / speed, 0];
    let gaps = this.eventsAt(flow, state);
    for (let halvings = 0; elapsed < duration && halvings < 30 && trace.states.length < mostSteps;) {
      length = Math.min(length, duration - elapsed);
      const next = this.stride(flow, state, length);
      const { error } = this;
      const nextGaps = this.eventsAt(flow, next);
      const stop = error <= 1 ? this.firstEvent(flow, state, length, gaps, nextGaps) : undefined;
      if (!(error <= 1) || (!stop && !this.canTake(flow.index, next))) {
        length /= 2;
        halvings++;
        continue;
      }
      elapsed = stop ? elapsed + stop.length : length === duration - elapsed ? duration : elapsed + length;
      state = stop?.end ?? next;
      gaps = nextGaps;
      if (isBegun) legs.pop();
      isBegun = true;
      legs.push({ transition: flow.index, duration: elapsed, until: stop?.until, end: state });
      this.visit(state, legs, trace);
      if (stop || (trace.depth >= -TOLERANCE && ++unsafeStrides >= STRIDES_WHILE_UNSAFE)) return;
      if (error >= 0.3) continue;
      length *= 1.6;
      halvings = Math.max(0, halvings - 1);
    }
  }

  private eventsAt({ events, eventValues }: Dynamics, state: State): Float64Array {
    const gaps = new Float64Array(events.length);
    eventValues(state, gaps, 0);
    return gaps;
  }

  /** The first zero within a stride at which the flow ends, a jump is enabled or the state is forbidden. */
  private firstEvent(
    flow: Dynamics,
    from: State,
    length: number,
    before: Float64Array,
    after: Float64Array,
  ): Stop | undefined {
    let first: Stop | undefined;
    for (let event = 0; event < before.length; event++) {
      const gap = before[event]!;
      if (Math.abs(gap) <= TOLERANCE || Math.sign(gap) * after[event]! > TOLERANCE / 100) continue;
      const stop = this.crossing(flow, event, from, length, gap, after[event]!);
      const { end } = stop;
      const matters =
        stop.length < (first?.length ?? Infinity) &&
        this.canTake(flow.index, end) &&
        (this.depthAt(end) >= -TOLERANCE ||
          !this.canTake(flow.index, this.stride(flow, from, stop.length + 1e-3 * length)) ||
          this.dynamics.some((other) => !isFlow(other) && other.isEnabled(end) && !other.isEnabled(from)));
      if (matters) first = stop;
    }
    return first;
  }

  /** Just short of the event's zero, by the Illinois form of regula falsi. */
  private crossing(
    flow: Dynamics,
    event: number,
    from: State,
    length: number,
    first: number,
    last: number,
  ): Stop {
    const [sign, aim] = [Math.sign(first), TOLERANCE / 200];
    const low = { time: 0, gap: sign * first - aim };
    const high = { time: length, gap: sign * last - aim };
    let [end, moved] = [from, undefined as typeof low | undefined];
    for (let round = 0; round < 60; round++) {
      const share = low.gap / (low.gap - high.gap);
      const time = low.time + (high.time - low.time) * (share > 0 ? Math.min(1, share) : 0.5);
      const middle = this.stride(flow, from, time);
      const gap = sign * this.eventsAt(flow, middle)[event]! - aim;
      const side = gap > -aim ? low : high;
      if (side === moved) (side === low ? high : low).gap /= 2;
      moved = Object.assign(side, { time, gap });
      if (side === low) end = middle;
      if (Math.abs(gap) < aim || low.time === high.time) break;
    }
    return { length: low.time, until: sign > 0 ? flow.events[event]! : negate(flow.events[event]!), end };
  }

  /** The classical step of Runge and Kutta. */
  private stride({ values }: Dynamics, from: State, length: number): State {
    const { slopes, units } = this;
    const next = from.slice();
    for (let stage = 0; stage < 4; stage++) {
      const slope = slopes[stage]!;
      values(next, slope, 0);
      const time = stage < 2 ? length / 2 : length;
      for (let place = 0; place < next.length; place++) {
        if (stage < 3) next[place] = from[place]! + time * slope[place]!;
        else {
          const sum = slopes[0]![place]! + 2 * (slopes[1]![place]! + slopes[2]![place]!) + slope[place]!;
          next[place] = from[place]! + (time * sum) / 6;
        }
      }
    }
    values(next, slopes[4]!, 0);
    let most = 0;
    for (let place = 0; place < next.length; place++) {
      const error = (length * Math.abs(slopes[4]![place]! - slopes[3]![place]!)) / (6 * LOCAL_ERROR);
      const reach = Math.abs(next[place]! - from[place]!) / (2 * LONGEST_STRIDE);
      most = Math.max(most, Math.max(error, reach) / units[place]!);
    }
    this.error = most;
    return next;
  }

  private size(vector: State): number {
    let most = 0;
    for (let place = 0; place < vector.length; place++)
      most = Math.max(most, Math.abs(vector[place]!) / this.units[place]!);
    return most;
  }

  private visit(state: State, legs: readonly Leg[], trace: Trace): void {
    trace.states.push(state);
    const depth = this.depthAt(state);
    if (depth > trace.depth) trace.depth = depth;
    if (depth === trace.depth && depth >= -TOLERANCE) trace.path = [...legs];
  }

  /** Of a few inputs, those that drive the state away from its start the fastest, as one pushes a swing. */
  private withPumpingInputs(state: State, start: State, choice: () => number): State {
    const push = (own: State): number => {
      const step = this.dynamics.find(({ isEnabled }) => isEnabled(own));
      if (!step) return -Infinity;
      const values = this.valuesOf(step.index, own);
      const lever = (place: number): number =>
        ((isFlow(step) ? own[place]! : values[place]!) - start[place]!) / this.units[place]! ** 2;
      return this.space.names.reduce(
        (total, _, place) => total + lever(place) * (values[place]! - (isFlow(step) ? 0 : start[place]!)),
        0,
      );
    };
    const others = Array.from({ length: 4 }, () => this.withNewInputs(state, choice));
    return others.reduce((best, other) => (push(other) > push(best) ? other : best), state);
  }

  /** Mostly the ends of the ranges, and else simple values between them. */
  private withNewInputs(state: State, choice: () => number): State {
    const { names, withInputs, box, system } = this.space;
    const next = state.slice();
    for (let place = names.length; place < withInputs.length; place++) {
      const side = box[place]!;
      const { low, high } = I.isBounded(side)
        ? side
        : I.intersect(side, I.add(I.of(Math.max(side.low, Math.min(side.high, 0))), I.of(-8, 8)));
      const share = Math.round(INPUT_LEVELS * Math.min(1, Math.max(0, 3 * choice() - 1))) / INPUT_LEVELS;
      const value = Number((low + share * (high - low)).toPrecision(12));
      next[place] = isIntegerType(system.inputs.get(withInputs[place]!)!) ? Math.round(value) : value;
    }
    return next;
  }
}

function isFlow({ transition }: Dynamics): boolean {
  return transition.kind === "flow";
}
