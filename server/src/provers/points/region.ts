/** A formula in disjunctive form: one region for each disjunct, with a box around it. */
import { all, type Comparison, type Condition } from "../../algebra/condition";
import * as I from "../../algebra/interval";
import { enforceLimit, LIMITS } from "../../core/limits";
import type { Formula } from "../../core/problem";
import { placesOf, type Box } from "../intervals/box";
import { constraintOf, contract } from "../intervals/enclosure";

export interface Region {
  readonly variables: readonly string[];
  /** The region is where all of them hold. */
  readonly comparisons: readonly Comparison[];
  /** Holds the whole region. A side is infinite where interval propagation finds no bound. */
  readonly box: Box;
}

/** The disjuncts, but for those that interval propagation shows to be empty. */
export function regionsOf({ condition, variables }: Pick<Formula, "condition" | "variables">): Region[] {
  enforceLimit(
    "disjuncts",
    countDisjuncts(condition),
    "Split the formula into cases, or drop some of its ||.",
  );
  return disjunctiveForm(condition).flatMap((comparisons) => regionOf(comparisons, variables) ?? []);
}

/** Nothing, if interval propagation shows that the comparisons cannot all hold. */
export function regionOf(
  comparisons: readonly Comparison[],
  variables: readonly string[],
): Region | undefined {
  const everywhere = variables.map(() => I.REALS);
  const box = contract(constraintOf(all(comparisons), placesOf(variables)), everywhere);
  return box && { variables, comparisons, box };
}

/** The number of disjuncts in the disjunctive form, found without writing it out. */
export function countDisjuncts(condition: Condition): number {
  if (condition.kind === "truth") return Number(condition.value);
  if (condition.kind === "comparison") return 1;
  return condition.operands.map(countDisjuncts).reduce((a, b) => (condition.kind === "or" ? a + b : a * b));
}

/** The comparisons that cut something off the box, other than a sliver left by outward rounding. */
export function cuttingComparisons({ comparisons, variables, box }: Region): Comparison[] {
  const [places, inside] = [placesOf(variables), withoutSlivers(box)];
  return comparisons.filter((comparison) => constraintOf(comparison, places).holdsOn(inside) !== true);
}

export function withoutSlivers(box: Box): Box {
  return box.map(({ low, high }) => {
    const sliver = (end: number): number =>
      Number.isFinite(end) ? Math.min(1e-14 * Math.abs(end), 1e-12 * (high - low)) : 0;
    return I.of(low + sliver(low), high - sliver(high));
  });
}

function disjunctiveForm(condition: Condition): Comparison[][] {
  if (condition.kind === "truth") return condition.value ? [[]] : [];
  if (condition.kind === "comparison") return [[condition]];
  const parts = condition.operands.map(disjunctiveForm);
  if (condition.kind === "or") return parts.flat();
  const common = parts.filter((part) => part.length === 1).flat(2);
  return parts
    .filter((part) => part.length !== 1)
    .reduce((left, right) => left.flatMap((first) => right.map((second) => [...first, ...second])), [common]);
}

export function isWithinDisjunctLimit(condition: Condition): boolean {
  return countDisjuncts(condition) <= LIMITS.disjuncts.most;
}
