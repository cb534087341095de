/** Refutes candidates in floating point, which spares the provers most of their work. */
import { gapOf } from "../../algebra/comparison";
import { compileExpression, type Compiled } from "../../algebra/compile";
import type { Comparison } from "../../algebra/condition";
import * as I from "../../algebra/interval";
import { print } from "../../algebra/print";
import { entryOf } from "../../algebra/collections";
import type { Falsifier } from "./falsification";
import type { State } from "./simulation";
import type { StateSpace } from "./state-space";

const RAYS = 40;
const BISECTIONS = 20;
/** In units of the frames. */
const NUDGE = 1e-4;

export class Probes {
  private readonly gaps = new Map<string, Compiled<number>>();

  constructor(
    private readonly space: StateSpace,
    private readonly falsifier: Falsifier,
  ) {}

  /** Comparisons that a step breaks from the edge of the set where all hold, each with the mode that it belongs to. */
  broken(sets: ReadonlyMap<number, readonly Comparison[]>): [mode: number, Comparison][] {
    const { system, names, context } = this.space;
    const { simulator, reached } = this.falsifier;
    const gapsOf = (mode: number): Compiled<number>[] =>
      (sets.get(mode) ?? []).map((own) =>
        entryOf(this.gaps, print(own), () => compileExpression(gapOf(own), names)),
      );
    const gaps = this.space.modes.map((_, mode) => gapsOf(mode));
    const found: [number, Comparison][] = [];
    for (const [mode, own] of sets) {
      if (reached[mode]!.length === 0 || own.some(({ relation }) => relation === "==")) continue;
      const transitions = this.space.transitionsIn(this.space.modes[mode]!);
      // A step must keep the set from all of its states, so the rays also start from those that earlier ones met.
      const inside: Float64Array[] = [];
      for (let ray = 0; ray < RAYS; ray++) {
        const origin = simulator.stateOf(
          context.random.pick(ray % 4 > 1 && inside[0] ? inside : reached[mode]!),
          mode,
        );
        const edge = this.edgeFrom(origin, gaps[mode]!, ray % 2 === 0 ? this.unsafePoint(mode) : undefined);
        const [inner, outer] = [edge?.[0], edge?.[1]];
        if (inner && ray % 2 === 1)
          inside.push(inner.map((value, place) => 0.9 * value + 0.1 * origin[place]!));
        if (!inner || !outer) continue;
        transitions.forEach((transition) => {
          const [{ kind }, index] = [transition, system.transitions.indexOf(transition)];
          if (!simulator.canTake(index, inner)) return;
          const values = simulator.valuesOf(index, inner);
          // The field is taken on both sides, so that an equilibrium on the edge does not count as a way out.
          const nudges =
            kind === "flow"
              ? [this.nudged(inner, values), this.nudged(outer, simulator.valuesOf(index, outer))]
              : [];
          if (
            kind === "flow"
              ? !nudges.every(([ahead]) => simulator.canTake(index, ahead))
              : !simulator.isInRanges(values)
          )
            return;
          const target = kind === "flow" ? mode : simulator.modeOf(values);
          gaps[target]?.forEach((gap, at) => {
            const noise = 1e-6 * (1 + Math.abs(gap(origin)));
            const fails =
              kind === "jump"
                ? gap(values) < -noise
                : gap(outer) < 0 && nudges.every(([ahead, behind]) => gap(ahead) - gap(behind) < -noise / 10);
            if (fails) found.push([target, sets.get(target)![at]!]);
          });
        });
      }
    }
    return found;
  }

  private unsafePoint(mode: number): Float64Array | undefined {
    const { modes, context } = this.space;
    return context.random.pick(this.space.unsafePatches(modes[mode]!).flatMap((patch) => patch.points));
  }

  /** A little ahead of the state, and a little behind it. */
  private nudged(state: State, velocity: State): [State, State] {
    const { names, frames } = this.space;
    const speed = Math.max(
      ...names.map((name, place) => Math.abs(velocity[place]!) / frames.get(name)!.unit),
    );
    const moved = (sign: number): State =>
      state.map((value, place) => value + (sign * NUDGE * velocity[place]!) / speed);
    return [moved(1), moved(-1)];
  }

  /** The last state within the set on the way to the aim or to a random state, and the first beyond it. */
  private edgeFrom(
    origin: State,
    gaps: readonly Compiled<number>[],
    aim?: Float64Array,
  ): [State, State] | undefined {
    const {
      names,
      withInputs,
      frames,
      box,
      context: { random },
    } = this.space;
    const far = origin.slice();
    withInputs.forEach((name, place) => {
      const { centre, unit } = frames.get(name)!;
      const { low, high } = I.isBounded(box[place]!)
        ? box[place]!
        : I.intersect(box[place]!, I.of(centre - 3 * unit, centre + 3 * unit));
      far[place] =
        place < names.length ? random.between(low, high) : (origin[place] = random.pick([low, high]));
    });
    if (aim) far.set(aim);
    const state = origin.slice();
    const at = (share: number): State => {
      for (let place = 0; place < state.length; place++)
        state[place] = origin[place]! + share * (far[place]! - origin[place]!);
      return state;
    };
    const isInside = (own: State): boolean => {
      for (let index = 0; index < gaps.length; index++) if (!(gaps[index]!(own) >= 0)) return false;
      return true;
    };
    if (!isInside(origin)) return undefined;
    if (isInside(far)) return [far, far];
    let [inner, outer] = [0, 1];
    for (let round = 0; round < BISECTIONS; round++) {
      if (isInside(at((inner + outer) / 2))) inner = (inner + outer) / 2;
      else outer = (inner + outer) / 2;
    }
    return [at(inner).slice(), at(outer)];
  }
}
