/** The Boolean half of conflict-driven clause learning. The literals of variable v are 2v and its negation 2v + 1. */
import type { Budget } from "../../core/budget";

export type Literal = number;
export type Clause = Literal[];

const ACTIVITY_GROWTH = 1.05;
const LARGEST_ACTIVITY = 1e100;

export class Clauses {
  /** The true literals, in the order in which they became so. */
  readonly trail: Literal[] = [];
  /** By literal: 1 if it is true, -1 if it is false, and else 0. */
  readonly truths: number[] = [];
  /** By variable: how much it has had to do with recent conflicts. */
  readonly activities: number[] = [];
  private readonly levels: number[] = [];
  private readonly reasons: (Clause | undefined)[] = [];
  private readonly watches: Clause[][] = [];
  /** Where each decision stands in the trail. */
  private readonly decisions: number[] = [];
  private propagated = 0;
  private bump = 1;

  constructor(private readonly budget: Budget) {}

  get level(): number {
    return this.decisions.length;
  }

  newLiteral(): Literal {
    this.truths.push(0, 0);
    this.watches.push([], []);
    return 2 * (this.activities.push(0) - 1);
  }

  /** Adds a clause whose first literal is new. It forces that literal only if no decision stands. */
  add([first, ...rest]: Clause): void {
    const clause = [first!, ...rest.sort((a, b) => this.rank(b) - this.rank(a))];
    if (this.level === 0 && rest.every((literal) => this.truths[literal]! < 0)) {
      if (this.truths[first!] === 0) this.assign(first!);
    } else this.watch(clause);
  }

  decide(literal: Literal): void {
    this.decisions.push(this.trail.length);
    this.assign(literal);
  }

  /** Makes every forced literal true, or gives a clause that has become false. */
  propagate(): Clause | undefined {
    const { truths, trail } = this;
    while (this.propagated < trail.length) {
      const falsified = trail[this.propagated++]! ^ 1;
      const watching = this.watches[falsified]!;
      this.budget.spend(1 + watching.length / 8);
      for (let index = watching.length - 1; index >= 0; index--) {
        const clause = watching[index]!;
        if (clause[0] === falsified) [clause[0], clause[1]] = [clause[1]!, falsified];
        if (truths[clause[0]!]! > 0) continue;
        const other = clause.findIndex((literal, place) => place > 1 && truths[literal]! >= 0);
        if (other > 0) {
          [clause[1], clause[other]] = [clause[other]!, falsified];
          this.watches[clause[1]]!.push(clause);
          watching[index] = watching.at(-1)!;
          watching.pop();
        } else if (truths[clause[0]!]! < 0) return clause;
        else this.assign(clause[0]!, clause);
      }
    }
    return undefined;
  }

  /** Resolves a false clause up to its first unique implication point, and goes back to where that is forced. */
  learn(conflict: Clause): void {
    const levelOf = (literal: Literal): number => this.levels[literal >> 1]!;
    const level = conflict.reduce((highest, literal) => Math.max(highest, levelOf(literal)), 0);
    if (level === 0) throw new Error("The definitions of a formula contradict each other.");
    const [open, earlier] = [new Set<Literal>(), new Set<Literal>()];
    let [clause, place, last] = [conflict, this.trail.length, -1];
    do {
      for (const literal of clause) {
        if (literal === last || levelOf(literal) === 0) continue;
        (levelOf(literal) === level ? open : earlier).add(literal);
        this.activities[literal >> 1]! += this.bump;
      }
      do last = this.trail[--place]!;
      while (!open.delete(last ^ 1));
      clause = this.reasons[last >> 1]!;
    } while (open.size > 0);
    const learned = [last ^ 1, ...[...earlier].sort((a, b) => levelOf(b) - levelOf(a))];
    this.backtrack(learned.length > 1 ? levelOf(learned[1]!) : 0);
    if (learned.length > 1) this.watch(learned);
    this.assign(last ^ 1, learned);
    this.bump *= ACTIVITY_GROWTH;
    if (this.bump < LARGEST_ACTIVITY) return;
    this.activities.forEach((activity, variable) => (this.activities[variable] = activity / this.bump));
    this.bump = 1;
  }

  backtrack(level: number): void {
    if (level >= this.level) return;
    for (const literal of this.trail.splice(this.decisions.splice(level)[0]!))
      this.truths[literal] = this.truths[literal ^ 1] = 0;
    this.propagated = Math.min(this.propagated, this.trail.length);
  }

  /** The literals that stay open longest are the ones to watch. */
  private rank(literal: Literal): number {
    return this.truths[literal]! < 0 ? this.levels[literal >> 1]! : this.level + 1;
  }

  private watch(clause: Clause): void {
    this.watches[clause[0]!]!.push(clause);
    this.watches[clause[1]!]!.push(clause);
  }

  private assign(literal: Literal, reason?: Clause): void {
    [this.truths[literal], this.truths[literal ^ 1]] = [1, -1];
    this.levels[literal >> 1] = this.level;
    this.reasons[literal >> 1] = reason;
    this.trail.push(literal);
  }
}
