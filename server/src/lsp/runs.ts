/**
 * The jobs and results of all documents. Each belongs to the meaning of a problem, never to a file or a
 * place in it, so a result survives other edits, a save under a new name and a closed tab.
 */
import type { Problem } from "../core/problem";
import type { Interim, Watch } from "../jobs/interim";
import type { JobResult } from "../jobs/interruption";
import { meaningKey } from "../jobs/key";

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
  readonly problem: Problem;
  /** Whether an edit started it, and not the user. */
  readonly isLive: boolean;
  interim: Interim;
}

export interface RunListener {
  onChange(key: string): void;
  onProgress(): void;
}

export type Solver = (problem: Problem, watch: Watch) => Promise<JobResult>;

interface Job extends Running {
  readonly controller: AbortController;
  readonly ended: Promise<void>;
}

/** How many results are kept, beside those that open files show. */
const REMEMBERED = 200;
/** A live job that an edit overtakes may take this long to end by itself, which keeps its worker warm. */
const GRACE_MS = 400;

export class Runs {
  /** The least recently used comes first. */
  private readonly results = new Map<string, Finished>();
  private readonly jobs = new Map<string, Job>();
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

  /** Resolves when the job for this meaning has ended, or was cancelled. */
  start(problem: Problem, isLive = false): Promise<void> {
    const key = meaningKey(problem);
    const known = this.jobs.get(key);
    if (known) return known.ended;
    const controller = new AbortController();
    const onInterim = (interim: Interim): void => {
      job.interim = interim;
      this.listener.onProgress();
    };
    // The pool rejects only a job that was cancelled.
    const ended = this.solver(problem, { signal: controller.signal, onInterim }).then(
      (result) => void (this.jobs.get(key) === job && this.finish(key, problem, result)),
      () => undefined,
    );
    const job: Job = { kind: "running", problem, isLive, interim: { activity: "" }, controller, ended };
    this.jobs.set(key, job);
    this.listener.onChange(key);
    return ended;
  }

  cancel(key: string): void {
    const job = this.jobs.get(key);
    if (!job) return;
    this.jobs.delete(key);
    if (job.isLive) setTimeout(() => job.controller.abort(), GRACE_MS).unref();
    else job.controller.abort();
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

  private finish(key: string, problem: Problem, result: JobResult): void {
    this.jobs.delete(key);
    const earlier = this.results.get(key)?.result;
    const isSetback = result.interrupted && earlier && !earlier.interrupted && earlier.status !== "unknown";
    if (!isSetback) this.results.set(key, { kind: "finished", key, problem, result, run: this.count++ });
    this.listener.onChange(key);
  }
}
