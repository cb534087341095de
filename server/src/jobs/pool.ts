import { availableParallelism } from "node:os";
import type { CommonOptions, Problem } from "../core/problem";
import { interruptedAnswer, type JobResult } from "./interruption";
import type { Request } from "./protocol";
import { USUAL_WORKER, type WorkerOptions } from "./start-worker";
import type { TaskInput, TaskName, TaskOutput } from "./tasks";
import { Thread, type Job, type Outcome } from "./thread";

export interface PoolOptions extends WorkerOptions {
  /** How many jobs may run at once. */
  readonly size: number;
  /** Keeps one more worker started than are busy, so that the next job never waits for one. */
  readonly keepsSpare: boolean;
}

export interface JobControl extends Pick<Job, "onProgress" | "onOffer"> {
  /** Aborting it kills the job, whose promise then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

const PATIENCE_MS = 500;

/** Runs jobs in worker threads, in order of arrival. A job's time starts when it leaves the queue. */
export class WorkerPool {
  private readonly options: PoolOptions;
  private threads: Thread[] = [];
  private queue: Job[] = [];
  private readonly cancellers = new Set<(reason: unknown) => void>();
  private backlog?: { isOld: boolean; readonly timer: NodeJS.Timeout };
  private isDisposed = false;

  constructor({
    script = USUAL_WORKER.script,
    memoryMb = USUAL_WORKER.memoryMb,
    size = Math.min(availableParallelism(), 8),
    keepsSpare = false,
  }: Partial<PoolOptions> = {}) {
    this.options = { script, memoryMb, size, keepsSpare };
  }

  /** Rejects only when cancelled: an overrun or a crash is a result too. */
  async solve(problem: Problem, control: JobControl = {}): Promise<JobResult> {
    const outcome = await this.submit({ task: "solve", input: problem, options: problem.options }, control);
    if (outcome.kind === "done") return outcome.output as JobResult;
    return { ...interruptedAnswer(outcome.interruption, outcome.best), ms: outcome.ms };
  }

  /** Runs any task. If that does not finish, it rejects with an error whose message is fit for the user. */
  async run<Name extends TaskName>(
    task: Name,
    input: TaskInput<Name>,
    options: CommonOptions,
    control: JobControl = {},
  ): Promise<TaskOutput<Name>> {
    const outcome = await this.submit({ task, input, options }, control);
    if (outcome.kind === "failed") throw new Error(outcome.interruption.message);
    return outcome.output as TaskOutput<Name>;
  }

  /** Starts a worker ahead of the first job. */
  warmUp(): void {
    if (this.threads.length === 0 && !this.isDisposed) this.startThread();
  }

  /** Cancels every job and ends every worker. */
  async dispose(): Promise<void> {
    this.isDisposed = true;
    this.queue = [];
    const ended = this.threads.splice(0).map((thread) => thread.kill());
    for (const cancel of this.cancellers) cancel(closed());
    await Promise.all(ended);
  }

  private submit(request: Request, { signal, ...listeners }: JobControl): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.isDisposed) throw closed();
      const forget = (): void => {
        signal?.removeEventListener("abort", abort);
        this.cancellers.delete(cancel);
      };
      const finish = (outcome: Outcome): void => {
        forget();
        resolve(outcome);
      };
      const cancel = (reason: unknown): void => {
        forget();
        this.withdraw(job);
        reject(reason);
      };
      const abort = (): void => cancel(signal!.reason);
      const job: Job = { request, ...listeners, finish };
      signal?.addEventListener("abort", abort);
      this.cancellers.add(cancel);
      this.queue.push(job);
      this.schedule();
    });
  }

  private withdraw(job: Job): void {
    this.queue = this.queue.filter((waiting) => waiting !== job);
    void this.threads.find((thread) => thread.job === job)?.kill();
    // Later, so that jobs which are cancelled together do not each start and kill a worker.
    setImmediate(() => this.schedule());
  }

  private schedule(): void {
    if (this.isDisposed) return;
    const { size, keepsSpare } = this.options;
    const startFailure = this.threads.find((thread) => thread.startFailure)?.startFailure;
    this.threads = this.threads.filter((thread) => thread.state !== "dead");
    // Each worker that cannot start costs one job, or workers would be started for ever.
    if (startFailure) this.queue.shift()?.finish({ kind: "failed", interruption: startFailure, ms: 0 });

    while (this.queue.length > 0 && this.busyCount() < size) {
      const idle = this.threads.find((thread) => thread.state === "idle");
      if (!idle) break;
      idle.run(this.queue.shift()!);
    }
    const spares = keepsSpare && !startFailure ? 1 : 0;
    const atOnce = keepsSpare || this.hasBacklog() ? size : 1;
    const wanted = Math.min(atOnce, this.busyCount() + this.queue.length) + spares;
    while (this.threads.length < wanted) this.startThread();
  }

  /** Whether jobs have been waiting for a while. Until then, one warm worker does them sooner than two cold ones. */
  private hasBacklog(): boolean {
    if (this.queue.length === 0) {
      clearTimeout(this.backlog?.timer);
      this.backlog = undefined;
      return false;
    }
    const ripen = (): void => {
      this.backlog!.isOld = true;
      this.schedule();
    };
    this.backlog ??= { isOld: false, timer: setTimeout(ripen, PATIENCE_MS).unref() };
    return this.backlog.isOld;
  }

  private busyCount(): number {
    return this.threads.filter((thread) => thread.state === "busy").length;
  }

  private startThread(): void {
    this.threads.push(new Thread(this.options, () => this.schedule()));
  }
}

function closed(): Error {
  return new DOMException("The pool of workers was closed.", "AbortError");
}
