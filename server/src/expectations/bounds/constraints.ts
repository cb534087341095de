/**
 * The linear program that says: with a template in the place of each loop, all templates are sub- or
 * super-invariants. One pass of the calculus gives it, since the post of a loop is linear in the unknowns.
 */
import { and, type Condition } from "../../algebra/condition";
import { add, ONE, subtract, variable, ZERO, type Expression } from "../../algebra/expression";
import * as P from "../../algebra/polynomial";
import type { Site, Statement } from "../../core/program";
import type { Budget } from "../../solvers/arithmetic/budget";
import { Zone } from "../../solvers/arithmetic/zone";
import { afterIteration, preExpectation } from "../calculus/pre-expectation";
import { NO_PROOF_NEEDED, type Cost, type Setting } from "../task";
import { layoutOf, type Layout } from "./cells";
import type { Program } from "./exact-program";
import { rowsOf, type Row } from "./positivity";
import type { Shape } from "./shape";
import { invariantOf, smoothTermsOf, templateOf, valueOf, type Template } from "./template";

/** A bound that is wanted on the value of a statement. */
export interface Target {
  readonly setting: Setting;
  readonly program: Statement;
  readonly post: Expression;
  readonly cost: Cost;
  readonly initial: Condition;
  readonly direction: "lower" | "upper";
  /** What the bound should reach. Without it, the tightest is wanted. */
  readonly claim?: Expression;
  /** Whether the post is never negative, so that the templates need not be. */
  readonly isNonNegative: boolean;
  readonly hints: readonly Expression[];
}

/** With a claim, the one objective is by how much the bound misses it. */
export interface Constraints extends Program {
  readonly templates: ReadonlyMap<Site, Template>;
}

/** Thrown where the templates of a shape would be too large to solve for. */
export class TooManyUnknowns extends Error {}

const MOST_UNKNOWNS = 600;
const HIGHEST_ORDER = 3;
const GAP = "?gap";

/** `layouts` is filled by the first call, and saves later calls their work. */
export async function constraintsOf(target: Target, shape: Shape, layouts: Map<Site, Layout>, budget: Budget): Promise<Constraints | undefined> {
  const { program, post, cost, direction, claim } = target;
  const everything = Zone.of(target.setting.variables, budget);
  const beyond = (bound: Expression, value: Expression): Expression => (direction === "upper" ? subtract(bound, value) : subtract(value, bound));
  const templates = new Map<Site, Template>();
  const rows: Row[] = [];
  let unknowns = 0;
  const solveLoop: Setting["solveLoop"] = async (task) => {
    const { site, guard } = task.loop;
    const running = everything.where(and(task.support, guard));
    if (running && !layouts.has(site)) layouts.set(site, layoutOf(task, running, claim ? [claim] : [], budget));
    const hints = [...target.hints, ...smoothTermsOf(claim ?? ZERO, [...task.variables.keys()])];
    const template = running ? templateOf(task, layouts.get(site)!, shape, hints) : [];
    templates.set(site, template);
    unknowns += template.reduce((total, { basis }) => total + basis.size, 0);
    if (unknowns > MOST_UNKNOWNS) throw new TooManyUnknowns();
    const invariant = invariantOf(task, template);
    const step = await afterIteration(task, invariant, direction);
    if (!step) return undefined;
    rows.push(...rowsOf(beyond(invariant, step.value), running, budget));
    if (target.isNonNegative && direction === "upper") {
      for (const piece of template) rows.push(...rowsOf(valueOf(piece), piece.zone, budget));
    }
    return { value: invariant, ...NO_PROOF_NEEDED };
  };
  const bound = await preExpectation(program, post, { setting: { ...target.setting, solveLoop }, cost, direction });
  if (!bound) return undefined;
  const start = everything.where(target.initial);
  if (claim) {
    rows.push(...rowsOf(add(beyond(claim, bound.value), variable(GAP)), start, budget));
    return { templates, rows: [...rows.map(({ value }) => value), P.indeterminate(GAP)], objectives: [P.indeterminate(GAP)] };
  }
  const sizes = rowsOf(add(beyond(bound.value, ZERO), ONE), start, budget);
  const objectives = Array.from({ length: HIGHEST_ORDER + 1 }, (_, rank) =>
    P.sum(sizes.filter(({ order }) => Math.min(order, HIGHEST_ORDER) === HIGHEST_ORDER - rank).map(({ value }) => value)),
  );
  return { templates, rows: rows.map(({ value }) => value), objectives: objectives.filter(({ size }) => size > 0) };
}
