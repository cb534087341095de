/**
 * The linear program that says: with a template in the place of each loop, all templates are sub- or
 * super-invariants. One pass of the calculus gives it, since the post of a loop is linear in the unknowns.
 */
import { and, type Condition } from "../../../algebra/condition";
import { add, subtract, variable, ZERO, type Expression } from "../../../algebra/expression";
import { restrictionsOf } from "../../../algebra/guarded-sum";
import * as P from "../../../algebra/polynomial";
import type { Budget } from "../../../core/budget";
import type { Site, Statement } from "../../../core/program";
import { Polyhedra } from "../../polyhedra/polyhedra";
import { preExpectation } from "../calculus";
import type { Cost, LoopTask, Setting } from "../task";
import { withIterationCost, type Calculus } from "../../../kernel/calculus/pre-expectation";
import { layoutOf, type Layout } from "./cells";
import type { Program } from "./exact-program";
import { rowsOf, type Row } from "./positivity";
import type { Shape } from "./shape";
import { invariantOf, smoothTermsOf, templateOf, valueOf, type Template } from "./template";

export type BoundSide = "lower" | "upper";

/** A bound that is wanted on the value of a statement. */
export interface Target {
  readonly setting: Setting;
  readonly program: Statement;
  readonly post: Expression;
  readonly cost: Cost;
  readonly initial: Condition;
  readonly direction: BoundSide;
  /** What the bound should reach. Without it, the tightest is wanted. */
  readonly claim?: Expression;
  /** Whether the post is never negative, so that the templates need not be. */
  readonly isNonNegative: boolean;
  readonly hints: readonly Expression[];
}

/** With a claim, the one objective is by how much the bound misses it. */
export interface Constraints extends Program {
  readonly templates: ReadonlyMap<Site, Template>;
  readonly unknowns: number;
  /** The bound on the whole statement, with its unknowns. */
  readonly bound: Expression;
  /** The rows that make the templates inductive. */
  readonly steps: readonly Row[];
}

/** For templates with terms that no polyhedron holds. */
export interface Sampling {
  readonly termsOf: (task: LoopTask) => Expression[];
  readonly rowsOf: (value: Expression, where: Condition) => Row[];
}

const MOST_UNKNOWNS = 600;
/** With more, it pays to drop the terms that a piece rules out before its polyhedra are cut. */
const FEW_PIECES = 4;

/** For the calculus, which does not count its own work. */
const WORK_PER_UNKNOWN = 200;
const GAP = "?gap";

/**
 * Gives nothing where the calculus has no closed form, or the templates would be too large. `layouts` is
 * filled by the first call, and saves later calls their work. `resolve` makes an adversary's choices.
 */
export async function constraintsOf(
  target: Target,
  shape: Shape,
  layouts: Map<Site, Layout>,
  budget: Budget,
  { resolve, sampling }: { resolve?: Calculus["resolve"]; sampling?: Sampling } = {},
): Promise<Constraints | undefined> {
  const { program, post, cost, direction, claim } = target;
  const everything = Polyhedra.of(target.setting.variables, budget);
  const beyond = (bound: Expression, value: Expression): Expression =>
    direction === "upper" ? subtract(bound, value) : subtract(value, bound);
  const rowsOn = (value: Expression, where: Condition, polyhedra: Polyhedra | undefined): Row[] =>
    sampling ? sampling.rowsOf(value, where) : rowsOf(value, polyhedra, budget);
  const templates = new Map<Site, Template>();
  const steps: Row[] = [];
  const signs: Row[] = [];
  let unknowns = 0;
  const solveLoop: Setting["solveLoop"] = async (task) => {
    const { site, guard } = task.loop;
    const running = everything.where(and(task.support, guard));
    if (running && !layouts.has(site))
      layouts.set(site, await layoutOf(task, running, claim ? [claim] : [], budget));
    const hints = [
      ...target.hints,
      ...(sampling?.termsOf(task) ?? []),
      ...smoothTermsOf(claim ?? ZERO, [...task.variables.keys()]),
    ];
    const template = running ? templateOf(task, layouts.get(site)!, shape, hints) : [];
    templates.set(site, template);
    unknowns += template.reduce((total, { basis }) => total + basis.size, 0);
    if (unknowns > MOST_UNKNOWNS) return undefined;
    budget.spend(WORK_PER_UNKNOWN * unknowns);
    const invariant = invariantOf(task, template, direction);
    const body = await preExpectation(task.loop.body, invariant, { ...task, direction, resolve });
    if (!body) return undefined;
    const step = withIterationCost(task.cost, body.value);
    const stepWhere = template.length > FEW_PIECES ? restrictionsOf(step) : () => step;
    for (const piece of template) {
      const value = valueOf(piece);
      const where = and(guard, piece.condition);
      const rows = rowsOn(beyond(value, stepWhere(where)), and(task.support, where), piece.zone);
      steps.push(
        ...(piece.zone.isStripOf(running!) ? rows.map((row) => ({ ...row, isAtBoundary: true })) : rows),
      );
      if (target.isNonNegative && direction === "upper")
        signs.push(...rowsOn(value, and(task.support, where), piece.zone));
    }
    return { value: invariant };
  };
  const bound = await preExpectation(program, post, {
    setting: { ...target.setting, solveLoop },
    cost,
    direction,
    resolve,
  });
  if (!bound) return undefined;
  const start = everything.where(target.initial);
  const valuesOf = (rows: readonly Row[]): P.Polynomial[] => rows.map(({ value }) => value);
  const common = { templates, unknowns, bound: bound.value, steps, rows: valuesOf([...steps, ...signs]) };
  if (claim) {
    const reaching = valuesOf(rowsOn(add(beyond(claim, bound.value), variable(GAP)), target.initial, start));
    const gap = P.indeterminate(GAP);
    return { ...common, rows: [...common.rows, ...reaching, gap], objectives: [gap], slopes: [] };
  }
  const sizes = rowsOn(beyond(bound.value, ZERO), target.initial, start);
  const orders = [...new Set(sizes.map(({ order }) => order))].sort((a, b) => b - a);
  const groups = orders.map((wanted) => valuesOf(sizes.filter(({ order }) => order === wanted)));
  const slopes = groups.slice(0, orders.at(-1) === 0 ? -1 : undefined).flat();
  return { ...common, objectives: groups.map(P.sum), slopes };
}
