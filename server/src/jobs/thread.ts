import type { Worker } from "node:worker_threads";
import type { Answer } from "../core/result";
import { crash, outOfMemory, outOfTime, type Interruption } from "./interruption";
import type { Reply, Request } from "./protocol";
import { startWorker, type WorkerOptions } from "./start-worker";
import { noteState, type ThreadState } from "./tune-v8";

export interface Job {
  readonly request: Request;
  readonly onProgress?: (activity: string) => void;
  readonly onOffer?: (answer: Answer) => void;
  readonly finish: (outcome: Outcome) => void;
}

export type Outcome =
  | { readonly kind: "done"; readonly output: unknown }
  | {
      readonly kind: "failed";
      readonly interruption: Interruption;
      readonly best?: Answer;
      readonly ms: number;
    };

/** How long past its deadline a job may take to stop by itself, which keeps its worker warm. */
const GRACE_MS = 300;

/** One worker thread, which runs one job at a time and is killed if that job overruns. */
export class Thread {
  state: ThreadState = "starting";
  /** Why the thread died before it could take any job. */
  startFailure?: Interruption;
  private readonly worker: Worker;
  private running?: { job: Job; start: number; timer: NodeJS.Timeout; best?: Answer };

  /** `onChange` is called whenever the thread becomes idle or dies. */
  constructor(
    options: WorkerOptions,
    private readonly onChange: () => void,
  ) {
    noteState(this, this.state);
    this.worker = startWorker(options);
    this.worker.on("message", (reply: Reply) => this.receive(reply));
    this.worker.on("error", (error: NodeJS.ErrnoException) =>
      this.fail(
        error.code === "ERR_WORKER_OUT_OF_MEMORY" ? outOfMemory(options.memoryMb) : crash(error.message),
      ),
    );
    this.worker.on("exit", (code) => this.fail(crash(`its worker stopped with code ${code}`)));
  }

  get job(): Job | undefined {
    return this.running?.job;
  }

  run(job: Job): void {
    const { options } = job.request;
    // An answer that came while this thread was busy is still read first.
    const expire = (): void => void setImmediate(() => this.job === job && this.fail(outOfTime(options)));
    const timer = setTimeout(expire, 1000 * options.timeout + GRACE_MS);
    noteState(this, (this.state = "busy"));
    this.running = { job, start: now(), timer };
    try {
      this.worker.postMessage(job.request);
    } catch (error) {
      this.fail(crash(String(error)));
    }
  }

  /** Stops the thread and all that it started. Its job is never finished. */
  async kill(): Promise<void> {
    this.release("dead");
    await this.worker.terminate();
  }

  private receive(reply: Reply): void {
    if (this.state === "dead") return;
    switch (reply.kind) {
      case "ready":
        // From here on, only the timer of a running job keeps the process alive.
        this.worker.unref();
        this.release("idle");
        return this.onChange();
      case "progress":
        return this.job?.onProgress?.(reply.activity);
      case "offer":
        if (this.running) this.running.best = reply.answer;
        return this.job?.onOffer?.(reply.answer);
      case "done":
        this.job?.finish(reply);
        if (reply.isSpent) void this.kill();
        else this.release("idle");
        return this.onChange();
      case "failed":
        return this.fail(reply.interruption);
    }
  }

  private fail(interruption: Interruption): void {
    if (this.state === "dead") return;
    if (this.state === "starting") this.startFailure = interruption;
    if (this.running) {
      const { job, best, start } = this.running;
      job.finish({ kind: "failed", interruption, best, ms: now() - start });
    }
    void this.kill();
    this.onChange();
  }

  private release(state: "idle" | "dead"): void {
    clearTimeout(this.running?.timer);
    this.running = undefined;
    noteState(this, (this.state = state));
  }
}

/** In milliseconds. The first use of `performance` would delay the first job by 3 ms. */
function now(): number {
  return 1000 * process.uptime();
}
