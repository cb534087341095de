/**
 * The jobs and results of all documents. Each belongs to the meaning of a problem, never to a file or a
 * place in it, so a result survives other edits, a save under a new name and a closed tab.
 */
import type { Problem } from "../core/problem";
import type { JobResult } from "../jobs/interruption";
import { meaningKey } from "../jobs/key";
import type { WorkerPool } from "../jobs/pool";

export interface Finished {
  readonly kind: "finished";
  readonly key: string;
  readonly problem: Problem;
  readonly result: JobResult;
  /** Numbers the runs. */
  readonly run: number;
}

export interface Running {
  readonly kind: "running";
  activity: string;
}

export interface RunListener {
  onChange(key: string): void;
  onProgress(): void;
}

export type Solver = Pick<WorkerPool, "solve">;

/** How many results are kept, beside those that open files show. */
const REMEMBERED = 200;

export class Runs {
  /** The least recently used comes first. */
  private readonly results = new Map<string, Finished>();
  private readonly jobs = new Map<string, Running & { readonly controller: AbortController }>();
  private count = 0;

  constructor(
    private readonly solver: Solver,
    private readonly listener: RunListener,
  ) {}

  running(key: string): Running | undefined {
    return this.jobs.get(key);
  }

  /** It stands while the problem runs again. */
  finished(key: string): Finished | undefined {
    return this.results.get(key);
  }

  async start(problem: Problem): Promise<void> {
    const key = meaningKey(problem);
    if (this.jobs.has(key)) return;
    const job = { kind: "running" as const, activity: "", controller: new AbortController() };
    this.jobs.set(key, job);
    this.listener.onChange(key);
    const onProgress = (activity: string): void => {
      job.activity = activity;
      this.listener.onProgress();
    };
    // The pool rejects only a job that was cancelled.
    const result = await this.solver
      .solve(problem, { signal: job.controller.signal, onProgress })
      .catch(() => undefined);
    if (!result || this.jobs.get(key) !== job) return;
    this.jobs.delete(key);
    const earlier = this.results.get(key)?.result;
    const isSetback = result.interrupted && earlier && !earlier.interrupted && earlier.status !== "unknown";
    if (!isSetback) this.results.set(key, { kind: "finished", key, problem, result, run: this.count++ });
    this.listener.onChange(key);
  }

  cancel(key: string): void {
    const job = this.jobs.get(key);
    if (!job) return;
    this.jobs.delete(key);
    job.controller.abort();
    this.listener.onChange(key);
  }

  /** Stops the jobs that no query waits for, and forgets the results that have gone unused the longest. */
  retain(wanted: ReadonlySet<string>): void {
    for (const key of this.jobs.keys()) if (!wanted.has(key)) this.cancel(key);
    for (const key of wanted) {
      const finished = this.results.get(key);
      if (finished && this.results.delete(key)) this.results.set(key, finished);
    }
    const unused = [...this.results.keys()].filter((key) => !wanted.has(key));
    for (const key of unused.slice(0, -REMEMBERED)) this.results.delete(key);
  }
}
