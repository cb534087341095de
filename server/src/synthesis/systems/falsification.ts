/** Looks for a run that breaks the claim, and gathers the states that runs reach on the way. */
import { approximate } from "../../algebra/compile";
import { and, FALSE, TRUE, type Condition } from "../../algebra/condition";
import { number } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import { mentionsOnly } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import { substitute } from "../../algebra/traverse";
import type { Answer } from "../../core/result";
import type { RunStep } from "../../core/system";
import type { Point } from "../../core/variables";
import { checkSystem } from "../../kernel/systems/check";
import type { Move } from "../../kernel/systems/run";
import { settled } from "../../kernel/theorem";
import { counterexampleNear } from "../../provers/points/exact-point";
import type { Patch } from "../interpolants/sample-pool";
import { TOLERANCE } from "./robustness";
import { Simulator, type Leg, type State, type Trace } from "./simulation";
import type { StateSpace } from "./state-space";

export interface Origin extends Patch {
  readonly mode: number;
}

/** All that decides a simulated run. */
interface Scenario {
  readonly origin: Origin;
  readonly point: Float64Array;
  readonly choices: number[];
}

const INITIAL_POINTS = 16;
/** A climb ends after so many runs that came hardly any closer. */
const PATIENCE = 40;
const MOST_CHECKS = 12;
const MOST_REACHED = 1500;
/** As shares of the frames: how far the start may move to become a simple number. */
const ROUNDINGS = [0.1, 3e-3, 1e-5, 1e-9];

export class Falsifier {
  readonly simulator: Simulator;
  /** The disjuncts of the initial set. */
  readonly origins: readonly Origin[];
  /** For each mode, some states that runs seem to reach. */
  readonly reached: Float64Array[][];
  /** The first run that seemed to break the claim, and that the kernel did not accept. */
  suspect?: readonly RunStep[];
  private runner: Simulator;
  private readonly starts: Origin[];
  private best?: Scenario & { readonly depth: number };
  private checks = 0;

  constructor(private readonly space: StateSpace) {
    const { problem, system, modes } = space;
    const originsIn = (mode: number, guard: Condition, count: number): Origin[] =>
      space
        .patches(and(problem.phi.condition, guard), modes[mode]!, count)
        .map((patch) => ({ ...patch, mode }));
    this.simulator = this.runner = new Simulator(space);
    this.origins = modes.flatMap((_, mode) => originsIn(mode, TRUE, INITIAL_POINTS));
    const atGuards = [...new Set(this.origins.map(({ mode }) => mode))].flatMap((mode) =>
      space
        .transitionsIn(modes[mode]!, "jump")
        .filter(({ guard }) => guard.kind !== "truth" && mentionsOnly(guard, system.variables))
        .flatMap(({ guard }) => originsIn(mode, guard, 1)),
    );
    this.starts = [...this.origins, ...atGuards];
    this.reached = modes.map((_, mode) =>
      this.origins.flatMap((origin) => (origin.mode === mode ? origin.points : [])),
    );
  }

  /** Runs from random initial states, most of them on the edge of their set. */
  async explore(runs: number, steps: number): Promise<Answer | undefined> {
    const { random } = this.space.context;
    for (let run = 0; run < runs && this.starts.length > 0; run++) {
      const origin = this.starts[run % this.starts.length]!;
      const point = random.pick(origin.points);
      const answer = await this.attempt(
        { origin, point: run % 4 === 0 ? point : this.shaken(origin, point, 1), choices: [] },
        steps,
      );
      if (answer) return answer;
    }
    return undefined;
  }

  /** From now on, runs also stop where they only touch a guard or the forbidden set. */
  exploreTangents(runs: number, steps: number): Promise<Answer | undefined> {
    this.runner = new Simulator(this.space, true);
    return this.explore(runs, steps);
  }

  /** Runs from the initial states nearest to points at which a proof failed. */
  async exploreNear(
    hints: readonly ReadonlyMap<string, number>[],
    steps: number,
  ): Promise<Answer | undefined> {
    for (const hint of hints) {
      for (const origin of this.origins) {
        const point = origin.points[0]!.map((value, place) => hint.get(this.space.names[place]!) ?? value);
        const answer =
          origin.finder.project(point) && (await this.attempt({ origin, point, choices: [] }, steps));
        if (answer) return answer;
      }
    }
    return undefined;
  }

  /** Climbs from the run that came closest, by changing its start and a few of its choices. */
  async climb(runs: number, steps: number): Promise<Answer | undefined> {
    const { random } = this.space.context;
    for (let run = 0, lastGain = 0; run < runs && run < lastGain + PATIENCE && this.best; run++) {
      const { origin, point, choices, depth } = this.best;
      const rate = random.pick([0, 0.02, 0.1]);
      const kept = random.next() < 0.3 ? choices.slice(0, random.integer(0, choices.length)) : choices;
      const answer = await this.attempt(
        {
          origin,
          point:
            rate === 0 || random.next() < 0.3
              ? this.shaken(origin, point, 10 ** random.between(-2, 0))
              : point,
          choices: kept.map((value) => (random.next() < rate ? random.next() : value)),
        },
        steps,
      );
      if (answer) return answer;
      if (this.best.depth > 0.99 * depth) lastGain = run;
    }
    return undefined;
  }

  private shaken({ finder }: Origin, point: Float64Array, share: number): Float64Array {
    const { names, frames, context } = this.space;
    const moved = point.map((value, place) => {
      const spread = Math.min(I.width(finder.region.box[place]!), 2 * frames.get(names[place]!)!.unit);
      return value + share * spread * context.random.normal();
    });
    return finder.project(moved) ? moved : point;
  }

  private async attempt(scenario: Scenario, steps: number): Promise<Answer | undefined> {
    const { context, problem, names } = this.space;
    const { states, depth, path } = this.play(scenario, scenario.point, steps);
    if (!this.best || depth >= this.best.depth) this.best = { ...scenario, depth };
    states.forEach((state, index) => {
      const known = this.reached[this.simulator.modeOf(state)];
      const isTelling = index % 3 === 0 || states.length < 40 || this.space.modes.length > 1;
      if (known && isTelling && known.length < MOST_REACHED) known.push(state.slice(0, names.length));
    });
    if (depth < -TOLERANCE || this.checks >= MOST_CHECKS) return undefined;
    if (depth > 1e4 * TOLERANCE) this.suspect ??= this.stepsOf(states[0]!, path);
    this.checks += depth > 1e4 * TOLERANCE ? 1 : 0.25;
    for (const rounding of ROUNDINGS) {
      const start = this.exactStart(scenario, rounding);
      const again =
        start &&
        this.play(
          scenario,
          names.map((name) => approximate(start.get(name)!)),
          steps,
        );
      if (!again || again.depth < Math.max(-TOLERANCE, depth / 10)) continue;
      const { path: legs } = again;
      for (const isExact of legs.some(({ until }) => until) ? [false, true] : [false]) {
        const moves = legs.map((leg) => this.moveOf(leg, isExact));
        const outcome = await checkSystem(problem, { kind: "run", start, moves }, context);
        if (outcome.kind === "theorem") return settled(outcome, outcome.details);
      }
      break;
    }
    return undefined;
  }

  private play({ origin, choices }: Scenario, point: ArrayLike<number>, steps: number): Trace {
    const { random, deadline } = this.space.context;
    deadline.check();
    let used = 0;
    return this.runner.run(
      this.simulator.stateOf(point, origin.mode),
      () => (choices[used++] ??= random.next()),
      steps,
    );
  }

  private exactStart({ origin: { finder, mode }, point }: Scenario, rounding: number): Point | undefined {
    const { system, problem, names, frames, modes, context } = this.space;
    const box = finder.region.box.map((side, place) => {
      const reach = rounding * frames.get(names[place]!)!.unit;
      return I.intersect(
        I.hull(side, I.of(point[place]!)),
        I.of(point[place]! - reach, point[place]! + reach),
      );
    });
    const variables = new Map(names.map((name) => [name, system.variables.get(name)!]));
    const assumption = substitute(and(system.ranges, problem.phi.condition), modes[mode]!);
    const own = counterexampleNear(
      { variables, assumption, goal: FALSE },
      { ...finder.region, box },
      [point],
      context.deadline,
    );
    return (
      own &&
      new Map([...system.variables.keys()].map((name) => [name, own.get(name) ?? modes[mode]!.get(name)!]))
    );
  }

  /** `isExact` takes the time of an event for a simple fraction. */
  private moveOf({ transition, duration, until, end }: Leg, isExact: boolean): Move {
    if (isExact && until)
      return { transition, inputs: this.inputsAt(end), duration: Q.simplestNear(duration, 1e-6 * duration) };
    const time = Q.fromDecimal((until ? 1.5 * duration : duration).toPrecision(until ? 2 : 4));
    return { transition, inputs: this.inputsAt(end), duration: time, until };
  }

  private inputsAt(state: State): Point {
    const { system, names } = this.space;
    return new Map(
      [...system.inputs.keys()].map((name, at) => [
        name,
        number(Q.fromDecimal(String(state[names.length + at]))),
      ]),
    );
  }

  private stepsOf(start: State, path: readonly Leg[]): RunStep[] {
    const { variables, transitions } = this.space.system;
    const valuesAt = (state: State): RunStep["state"] =>
      new Map(
        [...variables.keys()].map((name) => {
          const value = state[this.simulator.names.indexOf(name)]!;
          return [name, [value, value]];
        }),
      );
    let time = 0;
    return [
      { kind: "start", inputs: new Map(), time: [0, 0], state: valuesAt(start) },
      ...path.map(({ transition, duration, end }): RunStep => {
        time += duration;
        return {
          kind: transitions[transition]!.kind,
          transition,
          inputs: this.inputsAt(end),
          time: [time, time],
          state: valuesAt(end),
        };
      }),
    ];
  }
}
