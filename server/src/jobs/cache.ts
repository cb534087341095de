import type { JobResult } from "./interruption";

/** The most recently used results, by `problemKey`. */
export class ResultCache {
  private readonly results = new Map<string, JobResult>();

  constructor(private readonly capacity = 1000) {}

  get(key: string): JobResult | undefined {
    const result = this.results.get(key);
    if (result) this.set(key, result);
    return result;
  }

  /** An interrupted result is not kept, since another run may do better. */
  set(key: string, result: JobResult): void {
    this.results.delete(key);
    if (!result.interrupted) this.results.set(key, result);
    if (this.results.size > this.capacity) this.results.delete(this.results.keys().next().value!);
  }
}
