/** Counterexample-guided synthesis of a proved interpolant: what it has tried, and what the provers made of that. */
import { approximate } from "../../../algebra/compile";
import { compare, type Comparison } from "../../../algebra/condition";
import { naturalExponent, negate, ZERO } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import type { Verdict } from "../../../core/claim";
import type { Context } from "../../../core/context";
import type { InterpolationProblem } from "../../../core/problem";
import type { Answer, Round } from "../../../core/result";
import type { Side } from "../../../core/sides";
import type { Point } from "../../../core/variables";
import { disjointness, sideClaim } from "../../../kernel/interpolation/separation";
import type { Witness } from "../../../kernel/interpolation/witness";
import { witnessAgainst } from "../common-point";
import { settled } from "../../../kernel/theorem";
import { decide } from "../../../kernel/verification-condition";
import { isCounterexample } from "../../../provers/points/point-check";
import type { Effort } from "../../../provers/prove";
import type { Stage } from "../learning/stages";
import type { Template } from "../learning/template";
import { addPoint, type Pool } from "../sample-pool";
import { readableCondition } from "../elimination";
import { trySeparator } from "../separator";

export interface Candidate {
  readonly result: Comparison;
  readonly features?: Template;
}

export class Cegis {
  readonly rounds: Round[] = [];
  /** The candidates that were neither proved nor refuted, simplest first. */
  undecided: (Candidate & { readonly reason: string })[] = [];
  /** The last word, if there is one: a proof, or the finding that a formula is empty. */
  answer?: Answer;
  interpolant?: Comparison;
  /** A common point of the formulas. */
  witness?: Witness;
  /** A point that satisfies both formulas in floating point, and that no rounding made exact. */
  nearMiss?: ReadonlyMap<string, number>;
  hasGivenUp = false;
  /** The templates above degree 2 that have yet to be tried. */
  stagesLeft: Stage[] = [];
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
    return this.answer !== undefined || this.witness !== undefined || this.hasGivenUp;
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
    const result = this.relation
      ? { ...candidate.result, relation: this.relation }
      : this.plainly(candidate.result);
    const key = `${effort} ${print(result)}`;
    if (this.isOver || this.tried.has(key) || this.isRefuted(result)) return;
    this.tried.add(key);
    context.progress(effort === "quick" ? "Checking a candidate" : "Checking a candidate thoroughly");
    const outcome = await trySeparator(problem, result, context, effort);
    if (outcome.kind === "theorem") {
      this.rounds.push({ candidate: result, outcome: "proved" });
      [this.answer, this.interpolant] = [settled(outcome, { features }), result];
      return;
    }
    const { side } = outcome;
    const { name, variables } = problem[side];
    if (outcome.kind === "unknown") {
      this.rounds.push({ candidate: result, outcome: `not decided on ${name}` });
      const reason = `The best candidate could not be proved ${side === "phi"} on ${name}. ${outcome.reason}`;
      if (effort === "quick") this.undecided.push({ result, features, reason });
      for (const point of outcome.suspects ?? [])
        addPoint(
          pool[side],
          Float64Array.from(variables, (variable) => point.get(variable) ?? 0),
        );
      return;
    }
    this.rounds.push({ candidate: result, outcome: `a counterexample in ${name}` });
    this.counterexamples.push(outcome);
    this.undecided = this.undecided.filter((other) => !this.isRefuted(other.result));
    addPoint(
      pool[side],
      Float64Array.from(variables, (variable) => approximate(outcome.point.get(variable)!)),
    );
    if (isCounterexample(disjointness(problem), outcome.point)) this.witness = { witness: outcome.point };
  }

  async checkDisjointness(effort: Effort): Promise<void> {
    if (this.isOver || this.disjointness?.kind === "valid") return;
    this.context.progress("Looking for a common point");
    this.disjointness = await decide(disjointness(this.problem), this.context, effort);
    if (effort === "thorough" || this.disjointness.kind !== "unknown")
      this.witness = witnessAgainst(disjointness(this.problem), this.disjointness, this.context);
  }

  /** `y == 2 * x` for `-(y - 2 * x)^2 >= 0`, where the query allows that. */
  private plainly(candidate: Comparison): Comparison {
    const { left, relation } = candidate;
    const square = relation === ">" ? left : negate(left);
    const isSquare =
      square.kind === "power" && naturalExponent(square.exponent) === 2 && print(candidate.right) === "0";
    if (!isSquare || !this.mayChooseForm || this.problem.options.shape === "inequality") return candidate;
    const plain = readableCondition(compare(square.base, relation === ">" ? "!=" : "==", ZERO), this.problem);
    return plain.kind === "comparison" ? plain : candidate;
  }

  private isRefuted(result: Comparison): boolean {
    return this.counterexamples.some(({ side, point }) =>
      isCounterexample(sideClaim(this.problem, side, result), point),
    );
  }
}
