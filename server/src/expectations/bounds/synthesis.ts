/** Searches for templates that give a bound, making them finer where that narrows the gap to a claim. */
import type { Expression } from "../../algebra/expression";
import type { Context } from "../../core/context";
import type { Site } from "../../core/program";
import type { Round } from "../../core/result";
import { Budget, OutOfWork } from "../../solvers/arithmetic/budget";
import type { LoopTask } from "../task";
import type { Layout } from "./cells";
import { constraintsOf, TooManyUnknowns, type Constraints, type Target } from "./constraints";
import { solveProgram, type Solution } from "./exact-program";
import { COARSEST, refinementsFor, type Refinement, type Shape } from "./shape";
import { invariantOf } from "./template";

/** An unchecked invariant for each loop of a target. */
export type Proposal = (task: LoopTask) => Expression;

/** A refinement is kept at once if it leaves at most this share of the gap. */
const GOOD_PROGRESS = 0.8;
const NO_GAP = 1e-12;

/** Gives proposals until `work` is spent, and notes each linear program in `rounds`. */
export async function* proposalsFor(target: Target, work: number, rounds: Round[], context: Context): AsyncGenerator<Proposal> {
  const budget = new Budget(work, context.deadline);
  const layouts = new Map<Site, Layout>();
  const attempt = async (shape: Shape, name: string): Promise<Attempt | undefined> => {
    context.progress(`fitting a bound with ${name}`);
    const found = await attemptOf(target, shape, layouts, budget, context);
    if (found) rounds.push({ outcome: outcomeOf(found, name), loss: found.gap < Infinity ? found.gap : undefined });
    return found;
  };
  try {
    let best = await attempt(COARSEST, "linear pieces");
    if (!best) return;
    const axes = new Map([...layouts.values()].flatMap((layout) => layout.axes).map((axis) => [axis.key, axis]));
    let refinements = refinementsFor([...axes.values()]);
    for (;;) {
      const { constraints, solution, shape, gap }: Attempt = best;
      const model = gap <= NO_GAP && (await solution!.exactly());
      if (model) yield (task) => invariantOf(task, constraints.templates.get(task.loop.site)!, model);
      let chosen: { found: Attempt; refinement: Refinement } | undefined;
      const tried: Refinement[] = [];
      for (const refinement of refinements) {
        const finer = refinement.apply(shape);
        const found = finer && (await attempt(finer, refinement.name));
        tried.push(refinement);
        if (!found) continue;
        if (!chosen || found.gap < chosen.found.gap) chosen = { found, refinement };
        if (found.gap <= GOOD_PROGRESS * gap && found.gap < Infinity) break;
      }
      if (!chosen) return;
      const { found, refinement } = chosen;
      const untried = refinements.filter((other) => !tried.includes(other));
      const failed = tried.filter((other) => other !== refinement);
      refinements = found.gap < gap ? [refinement, ...untried, ...failed] : [...untried, ...failed, refinement];
      best = found;
    }
  } catch (error) {
    if (!(error instanceof OutOfWork)) throw error;
  }
}

interface Attempt {
  readonly shape: Shape;
  readonly constraints: Constraints;
  readonly solution: Solution | undefined;
  /** By how much the best bound of this shape misses the claim; infinite if there is none. */
  readonly gap: number;
}

async function attemptOf(target: Target, shape: Shape, layouts: Map<Site, Layout>, budget: Budget, context: Context): Promise<Attempt | undefined> {
  try {
    const constraints = await constraintsOf(target, shape, layouts, budget);
    if (!constraints) return undefined;
    const solution = await solveProgram(constraints, target.claim ? 0 : Infinity, budget, context.deadline);
    const gap = solution ? (target.claim ? solution.costs[0]! : 0) : Infinity;
    if (process.env.DBG) console.error(shape.degree, shape.cutsEverywhere, shape.intervals, shape.layers, "rows", constraints.rows.length, "gap", gap, "work", budget.spent, Math.round(process.cpuUsage().user / 1000));
    return { shape, constraints, solution, gap };
  } catch (error) {
    if (error instanceof TooManyUnknowns) return undefined;
    throw error;
  }
}

function outcomeOf({ constraints, gap }: Attempt, name: string): string {
  const count = [...constraints.templates.values()].flat().length;
  const result = gap === Infinity ? "no solution" : gap > NO_GAP ? "too weak" : "solved";
  return `${name}, ${count} ${count === 1 ? "piece" : "pieces"}: ${result}`;
}
