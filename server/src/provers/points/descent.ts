/** A local search in floating point for a point that satisfies a conjunction, by linear programs on shrinking boxes. */
import * as I from "../../algebra/interval";
import { balance } from "../intervals/balance";
import type { Box } from "../intervals/box";
import { normalise } from "../intervals/model-sums";
import type { Cell, Pruner } from "../intervals/pruner";

const MOST_STEPS = 40;
const MOST_WORK = 2_000_000;
/** The share of its side by which a variable keeps away from a strict bound. */
const STRICT_INSET = 1e-3;
const SHRINKAGE = 0.55;
/** How much more an equation weighs than an inequality. */
const EQUATION_WEIGHT = 1e6;
/** In widths of the current box: the steps that are left cannot make up for more. */
const HOPELESS = -6;
const WELL_INSIDE = 4;

/** A point near the start that seems to satisfy the open parts, as deep inside them as it can find. */
export function descend(pruner: Pruner, { box, open }: Cell, start: Box): number[] | undefined {
  const { frame } = pruner;
  const parts = open.filter(({ isBound }) => !isBound);
  const domain = box.slice();
  for (const {
    used: [place = 0],
  } of open.filter(({ isBound, relation }) => isBound && relation === ">")) {
    const inset = STRICT_INSET * I.width(start[place]!);
    domain[place] = I.of(box[place]!.low + inset, box[place]!.high - inset);
  }
  const lastWork = pruner.work + MOST_WORK;
  const hasEquation = parts.some(({ relation }) => relation === "==");
  let point = start.map(I.midpoint);
  let radii = start.map((side) => I.width(side) / 2);
  for (let step = 0; step < MOST_STEPS && pruner.work < lastWork; step++) {
    const around = point.map((value, place) => I.of(value - radii[place]!, value + radii[place]!));
    frame.moveTo(around.map((side, place) => I.intersect(side, domain[place]!)));
    const rows = parts.flatMap((part) => {
      const row = pruner.modelOf(part)?.coefficients.slice(0, 1 + frame.dimension);
      if (!row) return [];
      normalise(row, 0);
      if (part.relation !== "==") return row[0]! > WELL_INSIDE ? [] : [row];
      const weighted = (sign: number): Float64Array =>
        row.map((value, index) => sign * EQUATION_WEIGHT * value + (index === 0 ? 1 : 0));
      return [weighted(1), weighted(-1)];
    });
    point = [...frame.centre];
    if (rows.length === 0 && step > 0) return point;
    if (rows.length > 0) {
      pruner.work += (rows.length ** 2 * frame.dimension) / 20;
      const { least, point: offsets } = balance(rows);
      if (!(least > HOPELESS * (hasEquation ? EQUATION_WEIGHT : 1))) return undefined;
      point = point.map((value, place) => value + frame.radius[place]! * offsets[place]!);
      if (!point.every(Number.isFinite) || (least < HOPELESS && step > 12)) return undefined;
    }
    radii = radii.map((radius) => radius * SHRINKAGE);
  }
  return point;
}
