/** The search of one conjunction by intervals, which ends with a proof that it is empty or with an exact point. */
import { compileExpression } from "../algebra/compile";
import * as I from "../algebra/interval";
import type { Claim } from "../core/claim";
import type { Deadline } from "../core/deadline";
import type { Point } from "../core/variables";
import { placesOf } from "./intervals/box";
import { BranchAndBound } from "./intervals/branch-and-bound";
import { atlasesOf } from "./intervals/charts";
import { constraintOf } from "./intervals/enclosure";
import { periodBox } from "./intervals/periods";
import { counterexampleFrom, exactPointsNear } from "./points/exact-point";
import { remaindersOf, type Confined } from "./conjunctions/confined";
import { conditionOf, type Conjunction } from "./conjunctions/conjunction";

const MOST_SUSPECTS = 4;
const FARTHEST_NEAR_MISS = 1e15;
/** With less work than this, setting up charts costs more than the search. */
const LEAST_WORK_FOR_CHARTS = 10_000;

export class Inquiry {
  counterexample: Point | undefined;
  private readonly direct: BranchAndBound;
  /** The charts of any one atlas cover the conjunction. */
  private atlases: BranchAndBound[][] | undefined;
  private readonly nearMisses: (readonly number[])[] = [];

  constructor(
    private readonly conjunction: Conjunction,
    private readonly claim: Claim,
  ) {
    this.direct = new BranchAndBound(conjunction, (guess) => this.inspect(guess), periodBox(conjunction));
  }

  /** The conjunction, in the box that contraction leaves. Only for an inquiry that a search left open. */
  get whole(): Confined {
    return { conjunction: this.conjunction, box: this.direct.root!.box };
  }

  /** The parts of the conjunction that the searches have left. */
  get remainders(): Confined[] {
    return remaindersOf(this.whole, this.direct.boxesLeft());
  }

  /** Whether the conjunction was shown to be empty before each search had done `mostWork` since its start. */
  search(mostWork: number, deadline: Deadline): boolean {
    if (mostWork >= LEAST_WORK_FOR_CHARTS && this.direct.root) {
      this.atlases ??= atlasesOf(this.conjunction, this.whole.box).map((charts) =>
        charts.map(
          ({ conjunction, box, restore }) =>
            new BranchAndBound(conjunction, (guess) => this.inspect(restore(guess)), box),
        ),
      );
    }
    const isEmpty = (search: BranchAndBound, work: number): boolean =>
      !this.counterexample && search.run(work, deadline);
    const atlases = this.atlases ?? [];
    if (isEmpty(this.direct, atlases.length > 0 ? mostWork / 4 : mostWork)) return true;
    return atlases.some((charts) => charts.every((chart) => isEmpty(chart, mostWork / atlases.length)));
  }

  /** Why the searches have not ended, in a user's words. */
  obstacle(): string {
    const left = this.direct.boxesLeft();
    const far = [...this.conjunction.variables.keys()].filter((_, place) =>
      left.some((box) => !I.isBounded(box[place]!)),
    );
    if (this.nearMisses.length === 0 && far.length > 0)
      return `It could not be settled for large values of ${far.slice(0, 3).join(", ")}.`;
    if (this.nearMisses.length === 0 && !this.direct.isStuck) return "The search for a proof was too long.";
    const values = [...this.suspects()[0]!]
      .slice(0, 6)
      .map(([name, value]) => `${name} = ${Number(value.toFixed(4))}`);
    return `It fails or only just holds near ${values.join(", ")}, where no exact point could be checked.`;
  }

  /** Tries the exact points near a guess, given in the order of the conjunction's variables. */
  inspect(guess: readonly number[]): boolean {
    for (const point of exactPointsNear(guess, this.whole)) if (this.inspectExact(point)) return true;
    if (this.isNearlySolution(guess)) this.nearMisses.push(guess);
    return false;
  }

  /** Tries a point that gives the conjunction's variables. */
  inspectExact(values: Point): boolean {
    const point = counterexampleFrom(values, this.conjunction, this.claim);
    this.counterexample = point ?? this.counterexample;
    return point !== undefined;
  }

  /** Points near which the claim may fail, with a value for each of its variables. */
  suspects(): Map<string, number>[] {
    const guesses =
      this.nearMisses.length > 0
        ? this.nearMisses.slice(-MOST_SUSPECTS)
        : this.direct.suspects(MOST_SUSPECTS);
    const names = [...this.claim.variables.keys()];
    const solved = this.conjunction.solved
      .toReversed()
      .map(([name, value]) => [name, compileExpression(value, names)] as const);
    return guesses.map((guess) => {
      const point = new Map(names.map((name) => [name, 0]));
      [...this.conjunction.variables.keys()].forEach((name, place) => point.set(name, guess[place]!));
      for (const [name, valueAt] of solved) point.set(name, valueAt([...point.values()]));
      return point;
    });
  }

  private isNearlySolution(guess: readonly number[]): boolean {
    if (!guess.every((value) => Math.abs(value) < FARTHEST_NEAR_MISS)) return false;
    const around = guess.map((value) =>
      I.add(I.of(value), I.multiply(I.of(1 + Math.abs(value)), I.of(-1e-6, 1e-6))),
    );
    return (
      constraintOf(conditionOf(this.conjunction), placesOf([...this.conjunction.variables.keys()])).holdsOn(
        around,
      ) !== false
    );
  }
}
