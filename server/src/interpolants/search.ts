/** The search for a proved interpolant: what it has tried, and what the provers made of that. */
import type { Comparison } from "../algebra/condition";
import { print } from "../algebra/print";
import type { Claim } from "../core/claim";
import type { Context } from "../core/context";
import type { InterpolationProblem } from "../core/problem";
import type { Answer, Round } from "../core/result";
import type { Point } from "../core/variables";
import { isCounterexample } from "../solvers/point-check";
import type { Effort } from "../solvers/prove";
import { checkSeparation, coordinatesOf, disjointness, sideClaim } from "./claims";
import type { Template } from "./learning/template";
import type { Side } from "./regions/region";
import { addPoint, type Pool } from "./regions/sample-pool";

export interface Candidate {
  readonly result: Comparison;
  readonly features?: Template;
}

export class Search {
  readonly rounds: Round[] = [];
  /** The candidates that were neither proved nor refuted, simplest first. */
  undecided: (Candidate & { readonly reason: string })[] = [];
  /** A common point of the formulas. Once there is one, no candidate can be proved. */
  witness?: Point;
  private readonly tried = new Set<string>();
  private readonly counterexamples: { side: Side; point: Point }[] = [];
  private readonly disjointness: Claim;

  constructor(
    private readonly problem: InterpolationProblem,
    private readonly pool: Pool,
    private readonly context: Context,
  ) {
    this.disjointness = disjointness(problem);
  }

  /** The answer, if the candidate is proved. Points at which it fails go into the pool. */
  async attempt(candidate: Candidate, effort: Effort): Promise<Answer | undefined> {
    const { problem, pool } = this;
    const { result, features } = candidate;
    const key = `${effort} ${print(result)}`;
    if (this.tried.has(key) || this.isRefuted(result)) return undefined;
    this.tried.add(key);
    this.context.progress(`Trying to prove ${print(result).slice(0, 200)}`);
    const outcome = await checkSeparation(problem, result, this.context, effort);
    if (outcome.kind === "valid") {
      this.rounds.push({ candidate: result, outcome: "proved" });
      return {
        status: "proved",
        result,
        features,
        provers: outcome.provers,
        obligations: outcome.obligations,
      };
    }
    const { side } = outcome;
    const { name, variables } = problem[side];
    if (outcome.kind === "unknown") {
      this.rounds.push({ candidate: result, outcome: `not decided on ${name}` });
      if (effort === "quick")
        this.undecided.push({
          ...candidate,
          reason: `It could not be proved ${side === "phi"} on ${name}. ${outcome.reason}`,
        });
      for (const point of outcome.suspects)
        pool[side].find(({ explorer }) => explorer.project(point))?.points.push(point);
      return undefined;
    }
    this.rounds.push({ candidate: result, outcome: `a counterexample in ${name}` });
    this.counterexamples.push(outcome);
    this.undecided = this.undecided.filter((other) => !this.isRefuted(other.result));
    addPoint(pool[side], coordinatesOf(outcome.point, variables));
    if (isCounterexample(this.disjointness, outcome.point)) this.witness = outcome.point;
    return undefined;
  }

  private isRefuted(result: Comparison): boolean {
    return this.counterexamples.some(({ side, point }) =>
      isCounterexample(sideClaim(this.problem, side, result), point),
    );
  }
}
