/** Learns barriers on templates: fit, search for points that the fit gets wrong, round, and ask the provers. */
import { approximate } from "../../algebra/compile";
import { all, and, type Condition } from "../../algebra/condition";
import { multiply, number, subtract, variable, type Expression } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import { substitute } from "../../algebra/traverse";
import type { Point } from "../../core/variables";
import { forbidden } from "../../kernel/systems/check";
import { comparisonsOf, type Mode } from "../../kernel/systems/invariant";
import { roundings, shortestNumberBetween } from "../interpolants/learning/rounding";
import { polynomialTemplate, type Template } from "../interpolants/learning/template";
import { BarrierProgram, type Multipliers, type Site } from "./barrier-program";
import type { Falsifier } from "./falsification";
import { Houdini, type Ladder } from "./houdini";
import type { StateSpace } from "./state-space";
import { NOISE, type Margin } from "./widest-margin";
import { written } from "./writing";

export interface Form {
  readonly template: Template;
  /** Whether each mode has a barrier of its own. */
  readonly isByMode?: boolean;
  /** Whether to go on from a near miss with multipliers that vary from point to point. */
  readonly isPatient?: boolean;
  /** How far, in widths of the reached states, the search goes beyond them. By default it covers the ranges. */
  readonly reach?: number;
  /** Whether every flow conserves the template, so that flows ask nothing. */
  readonly isConserved?: boolean;
}

export type Proposal = (mode: Point) => Ladder[];

/** Ladders of multipliers, λ in units of the system's slowest rate. */
const LAMBDAS = [-100, -30, -10, -3, -1, -0.3, -0.1, -0.03, 0, 0.3, 1, 3];
const MUS = [0.3, 0.6, 0.8, 0.9, 0.97, 0.99, 0.998, 1, 1.1];
/** The rungs that are tried first. */
const FIRST_LAMBDAS = [-1, -10, 0, -100, 1];
const FIRST_MUS = [0.9, 0.6, 0.99, 1];
const FOCUSES = [0, 0.3, 1, 3, 10, 30, 100, 300, 1000];
const AMPLE_MARGIN = 0.03;
/** With less, a barrier that the quick provers leave open is seldom true. */
const CREDIBLE_MARGIN = 1e-3;
const MOST_ROUNDS = 25;
const MOST_REFUSALS = 5;
const FORM_WORK = 1.5e7;
const MOST_REACHED = 120;

/** A search within some modes that are already inductive. */
export class BarrierSearch {
  /** The parts of the unsafe set that the modes do not yet rule out. */
  readonly unsafe: Site[];
  /** The last proposal that the provers could not decide. */
  undecided?: Proposal;
  readonly houdini: Houdini;
  private readonly sites: Site[] = [];
  private readonly pace: number;

  constructor(
    private readonly space: StateSpace,
    private readonly falsifier: Falsifier,
    readonly modes: readonly Mode[],
    /** Bounds to search within. The barrier then keeps away from them as well as from the unsafe states. */
    readonly window: readonly Condition[] = [],
  ) {
    const { problem, names } = space;
    this.unsafe = [];
    this.houdini = new Houdini(space);
    const thinning = Math.min(4, Math.max(1, modes.length / 3));
    for (const own of modes) {
      const [mode, known] = [space.modes.indexOf(own.values), and(...comparisonsOf(own), ...window)];
      const reached = falsifier.reached[mode]!;
      const origins = falsifier.origins.filter((origin) => origin.mode === mode);
      const stride = Math.ceil((thinning * reached.length) / MOST_REACHED);
      const later = reached.filter(
        (point, at) =>
          at % stride === 0 && falsifier.simulator.depthAt(falsifier.simulator.stateOf(point, mode)) < -1e-4,
      );
      this.sites.push(...origins.map((origin) => ({ ...origin, kind: "reached" as const })), {
        kind: "reached",
        mode,
        points: later,
      });
      for (const patch of space.patches(
        and(known, forbidden(problem)),
        own.values,
        (12 + 6 * names.length) / thinning,
      ))
        this.unsafe.push({ ...patch, kind: "unsafe", mode });
      for (const bound of window.filter((part) => part.kind === "comparison")) {
        const face = and(known, { ...bound, relation: "==" });
        this.sites.push(
          ...space
            .patches(face, own.values, 4 * names.length)
            .map((patch) => ({ ...patch, kind: "unsafe" as const, mode })),
        );
      }
      for (const transition of space.transitionsIn(own.values)) {
        const patches = space.patches(
          and(known, transition.guard),
          own.values,
          Math.min(160, 25 * names.length) / thinning,
          true,
        );
        this.sites.push(
          ...patches.map((patch) =>
            this.enriched({ ...patch, kind: transition.kind, mode, transition }, reached),
          ),
        );
      }
    }
    this.pace = this.slowestRate();
  }

  /** In variables that are centred where the sets lie far from 0. */
  polynomials(degree: number): Template {
    const { names, frames } = this.space;
    const centred = names.map((name): [string, Expression] => {
      const { centre, unit } = frames.get(name)!;
      const isFar = degree > 1 && Math.abs(centre) > (degree > 2 ? 0.7 : 2) * unit && unit > 0;
      return [
        name,
        isFar
          ? subtract(variable(name), number(shortestNumberBetween(centre - unit / 3, centre + unit / 3)))
          : variable(name),
      ];
    });
    return polynomialTemplate(names, degree).map((term) => substitute(term, new Map(centred)));
  }

  /** The modes with a barrier more, which rules out these unsafe sites. */
  async learn(
    { template, isByMode, isPatient, isConserved }: Form,
    unsafe: readonly Site[],
  ): Promise<Mode[] | undefined> {
    const { space, falsifier, modes, pace } = this;
    const blocks = isByMode ? modes.map(({ values }) => space.modes.indexOf(values)) : undefined;
    const changesState = ({ transition }: Site): boolean =>
      isByMode || space.names.some((name) => transition!.equations.has(name));
    const sites = this.sites.filter((site) =>
      site.kind === "flow" ? !isConserved : site.kind !== "jump" || changesState(site),
    );
    if (!space.hasWorkLeft) return undefined;
    const lastWork = space.work + FORM_WORK;
    const program = new BarrierProgram(space, falsifier, [...sites, ...unsafe], template, blocks, pace);
    const classifier = program.classifier();
    if (!classifier) return undefined;
    const tried = this.constantFits(program, isPatient);
    const guided = (coefficients: Float64Array): Margin & Multipliers => ({
      ...first,
      coefficients,
      focus: 3,
    });
    const first = tried[0]!;
    tried.sort((a, b) => b.margin - a.margin);
    const starts = function* (): Generator<Margin & Multipliers> {
      yield tried[0]!;
      yield guided(classifier);
      if (template.length > space.names.length + 1) yield guided(program.wrapper());
      if (isPatient) yield* tried.slice(1, 3);
    };
    for (const start of starts()) {
      let [{ coefficients, margin }, refusals] = [start, 0];
      for (const focus of FOCUSES.slice(FOCUSES.indexOf(start.focus), isPatient ? undefined : 6)) {
        for (
          let round = 0, misses = 0;
          round < MOST_ROUNDS && misses < (focus === 0 ? 1 : isPatient ? 4 : 2);
          round++
        ) {
          const [multipliers, before] = [
            { lambda: start.lambda, mu: start.mu, focus, guide: coefficients },
            margin,
          ];
          if (space.work > lastWork || !space.hasWorkLeft) return undefined;
          if (focus > 0 || round > 0) ({ coefficients, margin } = program.fit(multipliers, coefficients));
          if (margin === -Infinity) return undefined;
          if (!(margin > NOISE)) misses += margin < 0.8 * before ? 2 : 1;
          else if (program.challenge(coefficients, multipliers, margin) > margin / 4) {
            const weaker = { ...multipliers, focus: 3 * focus + 3, guide: coefficients };
            const outcome = await this.propose(program, unsafe, coefficients, weaker, margin);
            if (Array.isArray(outcome)) return outcome;
            if (outcome === "undecided" || ++refusals > MOST_REFUSALS) return undefined;
          }
        }
      }
    }
    return undefined;
  }

  /** Fits on a few rungs of the ladder, and then on those beside the best or on all, until one has an ample margin. */
  private constantFits(program: BarrierProgram, triesAll = false): (Margin & Multipliers)[] {
    const [hasFlow, hasJump] = ["flow", "jump"].map((kind) =>
      program.sites.some((site) => site.kind === kind),
    );
    const [ladder, first] = hasFlow ? [LAMBDAS, FIRST_LAMBDAS] : hasJump ? [MUS, FIRST_MUS] : [[1], [1]];
    const tried: (Margin & Multipliers)[] = [];
    for (const mu of hasFlow && hasJump ? [1, 0.7, 0.2] : [1]) {
      const margins = ladder.map(() => -Infinity);
      const [untried, waiting] = [new Set(ladder.keys()), first.map((rung) => ladder.indexOf(rung))];
      for (;;) {
        const best = margins.indexOf(Math.max(...margins));
        const at = [...waiting, best - 1, best + 1, ...(triesAll ? untried : [])].find((own) =>
          untried.delete(own),
        );
        if (at === undefined) break;
        const multipliers = {
          lambda: hasFlow ? ladder[at]! * this.pace : 0,
          mu: hasFlow ? mu : ladder[at]!,
          focus: 0,
        };
        const fit = program.fit(multipliers, tried.at(-1)?.coefficients);
        tried.push({ ...multipliers, ...fit });
        if ((margins[at] = fit.margin) > AMPLE_MARGIN) return tried;
      }
    }
    return tried;
  }

  /** Rounds as coarsely as the weaker conditions allow. A point at which the provers refute it joins the samples. */
  private async propose(
    program: BarrierProgram,
    unsafe: readonly Site[],
    coefficients: Float64Array,
    weaker: Multipliers,
    margin: number,
  ): Promise<Mode[] | "refuted" | "undecided"> {
    const { space, houdini } = this;
    const { width, sizes, blocks } = program;
    const marker = (mode: number): string => `mode ${mode}`;
    const template =
      blocks?.flatMap((mode) => program.template.map((term) => multiply(variable(marker(mode)), term))) ??
      program.template;
    for (let attempt = 0; attempt < 4; attempt++) {
      const rows = program.rows(weaker);
      const count = rows.length / width;
      const examples = { width, count, phiCount: 0, rows, demands: new Float64Array(count) };
      const [rounded] = roundings({ template, sizes }, examples, coefficients, { base: margin / 5 });
      if (!rounded) break;
      if (program.challenge(rounded.coefficients, weaker, margin / 5) < margin / 20) continue;
      const proposal: Proposal = (values) => {
        const own = new Map(
          blocks?.map((mode) => [marker(mode), number(Number(space.modes[mode] === values))]),
        );
        return [written(substitute(rounded.plain, own), ">="), ...this.window].map((part) => [part]);
      };
      space.context.progress("Checking a barrier");
      const extended = await houdini.extended(this.modes, proposal, true);
      if (extended && (await this.rulesOut(extended, unsafe))) return extended;
      const { verdict, values, transition } = houdini.setback!;
      space.work += verdict?.kind === "unknown" ? FORM_WORK / 3 : FORM_WORK / 30;
      if (verdict?.kind !== "counterexample") {
        if (margin > CREDIBLE_MARGIN) this.undecided ??= proposal;
        return "undecided";
      }
      for (const { finder, points, mode, transition: own } of program.sites) {
        const point =
          finder &&
          Float64Array.from(finder.region.variables, (name, place) => {
            const value = verdict.point.get(name);
            return value ? approximate(value) : points[0]![place]!;
          });
        if (point && own === transition && space.modes[mode] === values && finder.project(point))
          points.push(point);
      }
      break;
    }
    return "refuted";
  }

  private async rulesOut(modes: readonly Mode[], sites: readonly Site[]): Promise<boolean> {
    // The claim that ends the search, if it holds, is then proved only once.
    if (sites.length === this.unsafe.length && (await this.houdini.isSafe(modes))) return true;
    for (const { mode, finder } of sites) {
      const own = modes.find(({ values }) => values === this.space.modes[mode]);
      if (own && !(await this.houdini.excludes(own, all(finder!.region.comparisons)))) return false;
    }
    return true;
  }

  /** Adds points around the reached states, which may fill a tiny part of the ranges, and pushes inputs to their ends. */
  private enriched(site: Site, reached: readonly Float64Array[]): Site {
    const { names, box, context } = this.space;
    const { random } = context;
    const nearer = site.points.flatMap((far) => {
      const [near, share] = [reached.length > 0 ? random.pick(reached) : far, 10 ** random.between(-1.5, 0)];
      const point = far.map((value, place) => {
        if (place < names.length) return near[place]! + share * (value - near[place]!);
        return I.isBounded(box[place]!) ? random.pick([box[place]!.low, box[place]!.high]) : value;
      });
      return site.finder!.project(point) ? [point] : [];
    });
    site.points.push(...nearer);
    return site;
  }

  /** The least, over the variables that flow, of the typical speed in units of the frames. */
  private slowestRate(): number {
    const {
      space,
      falsifier: { simulator },
    } = this;
    const velocities = this.sites.flatMap(({ kind, mode, transition, points }) =>
      (kind === "flow" ? points.slice(-20) : []).map((point) => {
        const state = simulator.stateOf(point, mode);
        state.set(point);
        return simulator.valuesOf(space.system.transitions.indexOf(transition!), state);
      }),
    );
    const rates = space.names.map((name, place) => {
      const speeds = velocities.map((velocity) => Math.abs(velocity[place]!)).filter((speed) => speed > 0);
      return speeds.sort((a, b) => a - b)[speeds.length >> 1]! / space.frames.get(name)!.unit;
    });
    const slowest = Math.min(...rates.filter((rate) => rate > 0));
    return Number.isFinite(slowest) ? slowest : 1;
  }
}
