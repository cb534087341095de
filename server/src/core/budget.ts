import type { Deadline } from "./deadline";

/** Thrown where a computation passes the work that was allowed for it. */
export class OutOfWork extends Error {}

/** Counts work, in units of about one operation on a term, so that every machine stops at the same place. */
export class Budget {
  spent = 0;
  private nextCheck = 0;

  constructor(
    private most: number,
    private readonly deadline: Deadline,
  ) {}

  /** Runs a step on a share of the work, and gives `fallback` if that is not enough. */
  within<T>(share: number, step: (budget: Budget) => T, fallback: T): T {
    const part = new Budget(share, this.deadline);
    try {
      return step(part);
    } catch (error) {
      if (error instanceof OutOfWork) return fallback;
      throw error;
    } finally {
      this.spend(part.spent);
    }
  }

  /** The result of a search on this budget, or nothing if the work runs out. */
  async orNothing<T>(search: (budget: Budget) => Promise<T>): Promise<T | undefined> {
    try {
      return await search(this);
    } catch (error) {
      if (error instanceof OutOfWork) return undefined;
      throw error;
    }
  }

  /** From now on it allows only so much more. */
  limitTo(work: number): void {
    this.most = Math.min(this.most, this.spent + work);
  }

  spend(work: number): void {
    this.spent += Math.ceil(work);
    if (this.spent > this.most) throw new OutOfWork();
    if (this.spent < this.nextCheck) return;
    this.nextCheck = this.spent + 1000;
    this.deadline.check();
  }
}
