/** Starts worker threads. It imports nothing of Pinvar, so that the command's launcher can start one first of all. */
import { Worker } from "node:worker_threads";

export interface WorkerOptions {
  readonly script: URL;
  /** The cap on a worker's JavaScript heap. */
  readonly memoryMb: number;
}

export const USUAL_WORKER: WorkerOptions = { script: new URL("worker.js", import.meta.url), memoryMb: 1024 };

/** The launcher and the command are separate bundles. */
const shared = globalThis as { pinvarEarlyWorker?: Worker };

/** A worker takes as long to start as the command takes to load and to read a file, so the two overlap. */
export function startEarlyWorker(): void {
  shared.pinvarEarlyWorker = startWorker(USUAL_WORKER);
  shared.pinvarEarlyWorker.unref();
}

/** A process that has an early worker asks for no other kind. */
export function startWorker({ script, memoryMb }: WorkerOptions): Worker {
  const early = shared.pinvarEarlyWorker;
  shared.pinvarEarlyWorker = undefined;
  early?.ref();
  return (
    early ??
    new Worker(script, {
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: memoryMb, stackSizeMb: 16 },
    })
  );
}
