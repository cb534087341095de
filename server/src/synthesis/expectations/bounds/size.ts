/** Compares bounds whose pieces differ, by their values at a few allowed states. */
import { entryOf } from "../../../algebra/collections";
import { rationalValue } from "../../../algebra/evaluate";
import * as Q from "../../../algebra/rational";
import type { Random } from "../../../core/random";
import type { Model } from "../../../provers/arithmetic/relaxation";
import { sampleAtScales } from "../simulation/sample-states";
import type { Constraints, Target } from "./constraints";

const SCALES = [5, 200];
const STATES_PER_SCALE = 4;

/** The first bound that is measured has size 1. One that is tighter by half of its magnitude has size 1/2. */
export function sizeMeter(
  { setting, initial, direction }: Target,
  random: Random,
): (constraints: Constraints, model: Model) => number {
  const states = sampleAtScales(
    { variables: setting.variables, condition: initial },
    SCALES,
    STATES_PER_SCALE,
    random,
  );
  const sizes = new Map<Model, number>();
  let first: number[] | undefined;
  const measure = ({ bound, templates }: Constraints, model: Model): number => {
    const unknowns = [...templates.values()].flat().flatMap(({ basis }) => [...basis.keys()]);
    const solved = unknowns.map((name) => [name, model(name)] as const);
    const values = states.map((state) =>
      Q.toNumber(rationalValue(bound, new Map([...state, ...solved])) ?? Q.ZERO),
    );
    const reference = (first ??= values);
    const shares = values.map((value, index) => {
      const [before, after] =
        direction === "upper" ? [reference[index]!, value] : [-reference[index]!, -value];
      const magnitude = Math.max(Math.abs(before), Math.abs(after));
      return magnitude === 0 ? 1 : (magnitude - before + after) / magnitude;
    });
    return Math.max(
      0,
      shares.reduce((total, share) => total + share / shares.length, 0),
    );
  };
  return (constraints, model) => entryOf(sizes, model, () => measure(constraints, model));
}
