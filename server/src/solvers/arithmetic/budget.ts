import type { Deadline } from "../../core/deadline";

export class OutOfWork extends Error {}

/** Counts work, in units of about one operation on a term, so that every machine stops at the same place. */
export class Budget {
  spent = 0;
  private nextCheck = 0;

  constructor(
    private readonly most: number,
    private readonly deadline: Deadline,
  ) {}

  spend(work: number): void {
    this.spent += Math.ceil(work);
    if (this.spent > this.most) throw new OutOfWork();
    if (this.spent < this.nextCheck) return;
    this.nextCheck = this.spent + 1000;
    this.deadline.check();
  }
}
