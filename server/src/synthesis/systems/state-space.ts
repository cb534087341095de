/** A system's modes, and points in the parts of its state space. */
import { entryOf } from "../../algebra/collections";
import { and, isTruth, type Condition } from "../../algebra/condition";
import { number, variable } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import * as Q from "../../algebra/rational";
import { substitute, variablesOf } from "../../algebra/traverse";
import type { Context } from "../../core/context";
import type { System, SystemProblem, Transition } from "../../core/system";
import { isIntegerType, type Point } from "../../core/variables";
import { forbidden } from "../../kernel/systems/check";
import { canStart } from "../../kernel/systems/invariant";
import { casesOf } from "../../provers/conjunctions/cases";
import { framesOf, type Frame } from "../../provers/points/frames";
import { PointFinder } from "../../provers/points/point-finder";
import { regionsOf, type Region } from "../../provers/points/region";
import { patchOf, type Patch } from "../interpolants/sample-pool";

export const MOST_MODES = 64;
const MOST_CASES = 32;
const MOST_WORK = 2.5e7;
const MOST_WORK_ON_REQUEST = 8e7;

export class StateSpace {
  readonly system: System;
  /** The integer variables with few values. Any other counts as a real one. */
  readonly modeNames: readonly string[];
  readonly modes: readonly Point[];
  /** The other state variables. A point has their values, and then those of the inputs if it needs them. */
  readonly names: readonly string[];
  readonly withInputs: readonly string[];
  readonly frames: ReadonlyMap<string, Frame>;
  /** For each state variable, the size of the initial set or its distance from the unsafe one, if that is less than its frame. */
  readonly scales: ReadonlyMap<string, number>;
  /** Of the state within a mode, and then of the inputs. */
  readonly box: readonly I.Interval[];

  /** What the learning of barriers has cost so far, in entries of linear programs. */
  work = 0;

  private readonly unsafe = new Map<Point, Patch[]>();
  private readonly enabled = new Map<Point, Transition[]>();

  constructor(
    readonly problem: SystemProblem,
    readonly context: Context,
  ) {
    const system = (this.system = problem.system);
    const everyName = [...system.variables.keys(), ...system.inputs.keys()];
    const [whole] = regionsOf({ condition: and(system.ranges, system.inputRanges), variables: everyName });
    const sideOf = (name: string): I.Interval => whole?.box[everyName.indexOf(name)] ?? I.ZERO;
    let modes: Point[] = [new Map()];
    for (const [name, type] of system.variables) {
      const low = Math.ceil(sideOf(name).low);
      const length = Math.floor(sideOf(name).high) - low + 1;
      if (!isIntegerType(type) || length < 1 || length * modes.length > MOST_MODES) continue;
      modes = modes.flatMap((mode) =>
        Array.from({ length }, (_, step) => new Map([...mode, [name, number(low + step)]])),
      );
    }
    this.modes = modes;
    this.modeNames = [...modes[0]!.keys()];
    this.names = [...system.variables.keys()].filter((name) => !modes[0]!.has(name));
    this.withInputs = [...this.names, ...system.inputs.keys()];
    this.box = this.withInputs.map(sideOf);
    const [initial, unsafe] = [problem.phi.condition, forbidden(problem)].map((set) =>
      modes.flatMap((mode) => this.regions(set, mode)),
    ) as [Region[], Region[]];
    this.frames = framesOf([
      { variables: this.withInputs, comparisons: [], box: this.box },
      ...initial,
      ...unsafe,
    ]);
    this.scales = new Map(
      this.names.map((name, place) => {
        const start = initial.map(({ box }) => box[place]!).reduce(I.hull, I.EMPTY);
        const gaps = unsafe.map(({ box }) =>
          Math.max(0, box[place]!.low - start.high, start.low - box[place]!.high),
        );
        const size = 4 * Math.max(I.width(start), ...gaps);
        return [name, Math.min(this.frames.get(name)!.unit, size > 0 ? size : Infinity)];
      }),
    );
  }

  get hasWorkLeft(): boolean {
    const { degree, template } = this.problem.options;
    return this.work < (degree || template ? MOST_WORK_ON_REQUEST : MOST_WORK);
  }

  /** Those whose guards are not plainly false in the mode. */
  transitionsIn(mode: Point, kind?: Transition["kind"]): Transition[] {
    return entryOf(this.enabled, mode, () =>
      this.system.transitions.filter((transition) => canStart(transition, mode)),
    ).filter((transition) => transition.kind === (kind ?? transition.kind));
  }

  /** The sets of variables whose changes depend on no other, smallest first. */
  subsystems(): string[][] {
    const { names, system } = this;
    const closures = names.map((first) => {
      const found = new Set([first]);
      for (const name of found)
        for (const { equations } of system.transitions)
          for (const other of variablesOf(equations.get(name) ?? variable(name))) found.add(other);
      return names.filter((name) => found.has(name));
    });
    return [...new Map(closures.map((own) => [own.join(), own])).values()].sort(
      (a, b) => a.length - b.length,
    );
  }

  /** Tells the modes into which the jump may lead from this one. */
  targetsOf({ equations }: Transition, mode: Point): (target: Point) => boolean {
    const after = [...mode.keys()].map(
      (name) => [name, substitute(equations.get(name) ?? variable(name), mode)] as const,
    );
    return (target) =>
      after.every(([name, value]) => {
        const wanted = target.get(name);
        return value.kind !== "number" || wanted?.kind !== "number" || Q.equals(value.value, wanted.value);
      });
  }

  /** The disjuncts of the condition within the mode and the ranges. */
  regions(condition: Condition, mode: Point, hasInputs = false): Region[] {
    const { ranges, inputRanges } = this.system;
    const own = substitute(and(ranges, ...(hasInputs ? [inputRanges] : []), condition), mode);
    if (isTruth(own, false)) return [];
    const variables = hasInputs ? this.withInputs : this.names;
    return casesOf(own, MOST_CASES).flatMap((part) => regionsOf({ condition: part, variables }));
  }

  finders(condition: Condition, mode: Point, hasInputs = false): PointFinder[] {
    return this.regions(condition, mode, hasInputs).map(
      (region) => new PointFinder(region, this.frames, this.context.deadline),
    );
  }

  /** A few unsafe states of the mode. */
  unsafePatches(mode: Point): readonly Patch[] {
    return entryOf(this.unsafe, mode, () => this.patches(forbidden(this.problem), mode, 8));
  }

  /** About so many points in all, for each disjunct of which one is found. */
  patches(condition: Condition, mode: Point, count: number, hasInputs = false): Patch[] {
    return this.finders(condition, mode, hasInputs)
      .map((finder, _, { length }) => patchOf(finder, Math.max(4, count / length), this.context.random))
      .filter(({ points }) => points.length > 0);
  }
}
