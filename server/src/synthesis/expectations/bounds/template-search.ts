/** Searches for templates that give a bound, making them finer where that brings the bound nearer to its aim. */
import type { Expression } from "../../../algebra/expression";
import { valueAt } from "../../../algebra/polynomial";
import * as Q from "../../../algebra/rational";
import { Budget } from "../../../core/budget";
import type { Context } from "../../../core/context";
import type { Site } from "../../../core/program";
import type { Round } from "../../../core/result";
import type { Model } from "../../../provers/arithmetic/relaxation";
import type { LoopTask } from "../task";
import type { Layout } from "./cells";
import { constraintsOf, type Constraints, type Target } from "./constraints";
import { solveProgram, type Solution } from "./exact-program";
import { solveForAllPolicies } from "./policies";
import { FIRST_SHAPE, LOOKAHEAD, refinementsFor, type Refinement, type Shape } from "./shape";
import { sizeMeter } from "./size";
import { invariantOf } from "./template";

export interface Proposal {
  /** An unchecked invariant for each loop of the target. */
  readonly invariantOf: (task: LoopTask) => Expression;
  /** Whether it is a fixed point, or grows as one would and has slack only along boundaries. */
  readonly isSharp: boolean;
}

/** A refinement is kept without trying the others if it leaves at most this share of the gap. */
const GOOD_PROGRESS = 0.8;
/** With no claim to reach, a bound with more pieces must be smaller by this factor. */
const WORTHWHILE = 0.97;
const NO_GAP = 1e-12;

/** It can be paused, so that cheaper methods get their turn. */
export class TemplateSearch {
  /** One for each linear program so far. */
  readonly rounds: Round[] = [];
  private readonly budget: Budget;
  private readonly layouts = new Map<Site, Layout>();
  private readonly steps = this.search();
  private sizeOf: ReturnType<typeof sizeMeter> | undefined;

  constructor(
    readonly target: Target,
    mostWork: number,
    private readonly context: Context,
  ) {
    this.budget = new Budget(mostWork, context.deadline);
  }

  /** The next proposal, if one comes before the work so far passes `work`. Without a claim, each is tighter than the last. */
  next(work = Infinity): Promise<Proposal | undefined> {
    return this.budget.orNothing(async (budget) => {
      while (budget.spent <= work) {
        const { done, value } = await this.steps.next();
        if (done || value) return value;
      }
      return undefined;
    });
  }

  /** Gives a proposal or nothing after each linear program. */
  private async *search(): AsyncGenerator<Proposal | undefined, undefined> {
    let best =
      (await this.attempt(FIRST_SHAPE, "linear pieces")) ??
      (await this.attempt({ ...FIRST_SHAPE, followsText: false }, "one linear piece"));
    if (!best) return;
    if (!best.solution) {
      const ahead = await this.attempt(LOOKAHEAD.apply(best.shape)!, LOOKAHEAD.name);
      if (ahead?.solution) best = ahead;
    }
    let proposed: Attempt | undefined;
    const propose = async (found: Attempt): Promise<Proposal | undefined> => {
      const isWanted = this.target.claim
        ? this.gapOf(found) <= NO_GAP
        : !proposed || this.gapOf(found) <= WORTHWHILE * this.gapOf(proposed);
      const models = isWanted ? await found.solution?.exactly() : undefined;
      if (models) proposed = found;
      return models && this.proposalOf(found.constraints, models);
    };
    yield await propose(best);
    const axes = new Map(
      [...this.layouts.values()].flatMap((layout) => layout.axes).map((axis) => [axis.key, axis]),
    );
    let refinements = refinementsFor([...axes.values()]);
    for (let idlePasses = 0; this.target.claim || !proposed || idlePasses < 2;) {
      const gap = this.gapOf(best);
      let chosen: { found: Attempt; refinement: Refinement } | undefined;
      const tried: Refinement[] = [];
      const spent = new Set<Refinement>();
      for (const refinement of refinements) {
        tried.push(refinement);
        const finer = refinement.apply(best.shape);
        const found = finer && (await this.attempt(finer, refinement.name));
        if (!found || found.constraints.unknowns === best.constraints.unknowns) {
          spent.add(refinement);
          continue;
        }
        yield await propose(found);
        if (!chosen || this.gapOf(found) < this.gapOf(chosen.found)) chosen = { found, refinement };
        if (found.solution && this.gapOf(found) <= GOOD_PROGRESS * gap) break;
      }
      if (!chosen) return;
      const { found, refinement } = chosen;
      const others = [...refinements.slice(tried.length), ...tried].filter(
        (other) => other !== refinement && !spent.has(other),
      );
      refinements = this.gapOf(found) < gap ? [refinement, ...others] : [...others, refinement];
      idlePasses = found.solution && this.gapOf(found) < WORTHWHILE * gap ? 0 : idlePasses + 1;
      best = found;
    }
  }

  private async attempt(shape: Shape, name: string): Promise<Attempt | undefined> {
    const { target, budget, context } = this;
    context.progress(`fitting a bound with ${name}`);
    const solved = await solveForAllPolicies(
      target,
      (resolve) => constraintsOf(target, shape, this.layouts, budget, { resolve }),
      (program) => solveProgram(program, target.claim && Q.ZERO, budget, context.deadline),
    );
    if (!solved) return undefined;
    const { constraints, solution } = solved;
    const attempt = { shape, constraints, solution };
    const loss = solution && target.claim ? this.gapOf(attempt) : undefined;
    const count = [...constraints.templates.values()].flat().length;
    const result = !solution ? "no solution" : loss && loss > NO_GAP ? "too weak" : "solved";
    this.rounds.push({ outcome: `${name}, ${count} ${count === 1 ? "piece" : "pieces"}: ${result}`, loss });
    return attempt;
  }

  /** By how much the bound misses the claim, or with no claim how large it is; infinite where there is no bound. */
  private gapOf({ constraints, solution }: Attempt): number {
    if (!solution) return Infinity;
    if (this.target.claim) return Q.toNumber(valueAt(constraints.objectives[0]!, solution.rough));
    this.sizeOf ??= sizeMeter(this.target, this.context.random);
    return this.sizeOf(constraints, solution.rough);
  }

  private proposalOf({ templates, steps, slopes }: Constraints, models: readonly Model[]): Proposal {
    const slack = steps.filter(({ value }) => !Q.isZero(valueAt(value, models[0]!)));
    const grows = slopes.some((slope) => !Q.isZero(valueAt(slope, models[0]!)));
    return {
      invariantOf: (task) =>
        invariantOf(task, templates.get(task.loop.site) ?? [], this.target.direction, models),
      isSharp: slack.every(({ isAtBoundary }) => isAtBoundary && grows),
    };
  }
}

interface Attempt {
  readonly shape: Shape;
  readonly constraints: Constraints;
  readonly solution: Solution | undefined;
}
