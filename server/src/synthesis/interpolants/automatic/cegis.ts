/** The search for a proved interpolant: what it has tried, and what the provers made of that. */
import type { Comparison } from "../../../algebra/condition";
import { print } from "../../../algebra/print";
import type { Verdict } from "../../../core/claim";
import type { Context } from "../../../core/context";
import type { InterpolationProblem } from "../../../core/problem";
import type { Answer, Round } from "../../../core/result";
import type { Point } from "../../../core/variables";
import { isCounterexample } from "../../../provers/points/point-check";
import type { Effort } from "../../../provers/prove";
import {
  checkSeparation,
  coordinatesOf,
  disjointness,
  proveInTime,
  sideClaim,
} from "../../../kernel/interpolation/separation";
import type { Template } from "../learning/template";
import { addPoint, type Pool } from "../sample-pool";
import type { Side } from "../../../core/sides";

export interface Candidate {
  readonly result: Comparison;
  readonly features?: Template;
}

export class Search {
  readonly rounds: Round[] = [];
  /** The candidates that were neither proved nor refuted, simplest first. */
  undecided: (Candidate & { readonly reason: string })[] = [];
  proved?: Answer & Candidate;
  /** A common point of the formulas. */
  witness?: Point;
  /** A point that satisfies both formulas in floating point, and that no rounding made exact. */
  apparentMeeting?: ReadonlyMap<string, number>;
  /** The name of the last template that was tried. */
  lastStage?: string;
  disjointness?: Verdict;
  private readonly tried = new Set<string>();
  private readonly counterexamples: { side: Side; point: Point }[] = [];

  constructor(
    readonly problem: InterpolationProblem,
    readonly pool: Pool,
    readonly context: Context,
    /** If given, every candidate is tried with this relation instead of its own. */
    private readonly relation?: Comparison["relation"],
  ) {}

  get isOver(): boolean {
    return this.proved !== undefined || this.witness !== undefined;
  }

  /** How many candidates were refuted or left open. */
  get setbacks(): number {
    return this.counterexamples.length + this.undecided.length;
  }

  /** Whether the user left the form of h open. */
  get mayChooseForm(): boolean {
    return !this.problem.options.template && this.problem.options.degree === undefined;
  }

  /** Tries to prove the candidate, unless the search is over. Points at which it fails go into the pool. */
  async attempt(candidate: Candidate, effort: Effort): Promise<void> {
    const { problem, pool, context } = this;
    const { features } = candidate;
    const result = { ...candidate.result, relation: this.relation ?? candidate.result.relation };
    const key = `${effort} ${print(result)}`;
    if (this.isOver || this.tried.has(key) || this.isRefuted(result)) return;
    this.tried.add(key);
    context.progress(effort === "quick" ? "Checking a candidate" : "Checking a candidate thoroughly");
    const outcome = await checkSeparation(problem, result, (claim) => proveInTime(claim, context, effort));
    if (outcome.kind === "valid") {
      this.rounds.push({ candidate: result, outcome: "proved" });
      this.proved = {
        status: "proved",
        result,
        features,
        provers: outcome.provers,
        obligations: outcome.obligations,
      };
      return;
    }
    const { side } = outcome;
    const { name, variables } = problem[side];
    if (outcome.kind === "unknown") {
      this.rounds.push({ candidate: result, outcome: `not decided on ${name}` });
      const reason = `The best candidate could not be proved ${side === "phi"} on ${name}. ${outcome.reason}`;
      if (effort === "quick") this.undecided.push({ result, features, reason });
      for (const point of outcome.suspects) addPoint(pool[side], point);
      return;
    }
    this.rounds.push({ candidate: result, outcome: `a counterexample in ${name}` });
    this.counterexamples.push(outcome);
    this.undecided = this.undecided.filter((other) => !this.isRefuted(other.result));
    addPoint(pool[side], coordinatesOf(outcome.point, variables));
    if (isCounterexample(disjointness(problem), outcome.point)) this.witness = outcome.point;
  }

  async checkDisjointness(effort: Effort): Promise<void> {
    if (this.isOver || this.disjointness?.kind === "valid") return;
    this.context.progress("Looking for a common point");
    this.disjointness = await proveInTime(disjointness(this.problem), this.context, effort);
    if (this.disjointness.kind === "counterexample") this.witness = this.disjointness.point;
  }

  private isRefuted(result: Comparison): boolean {
    return this.counterexamples.some(({ side, point }) =>
      isCounterexample(sideClaim(this.problem, side, result), point),
    );
  }
}
