/** Thrown when a job's time is up. The job runner turns it into the status `unknown`. */
export class OutOfTime extends Error {}

export class Deadline {
  private readonly end: number;

  constructor(milliseconds: number) {
    this.end = performance.now() + milliseconds;
  }

  get remainingMs(): number {
    return Math.max(0, this.end - performance.now());
  }

  /** Long loops call this, so that a job stops by itself before its worker is killed. */
  check(): void {
    if (performance.now() >= this.end) throw new OutOfTime();
  }
}
