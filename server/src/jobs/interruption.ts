/** The ways in which a job can end early, and what is then said of its problem. */
import { OutOfTime } from "../core/deadline";
import { LimitExceeded } from "../core/limits";
import type { CommonOptions } from "../core/problem";
import type { Answer, Result } from "../core/result";

export interface Interruption {
  readonly cause: "time" | "memory" | "limit" | "crash";
  /** Plain sentences for the user. */
  readonly message: string;
}

export interface JobResult extends Result {
  /** Why the engine did not finish. Another run may then give another answer. */
  readonly interrupted?: Interruption["cause"];
}

/** How V8 says that it has no room for something outside the heap. */
const REFUSED_MEMORY =
  /out of memory|allocation failed|could not allocate|invalid string length|maximum size exceeded|bigint size exceeded/i;

export function interruptionOf(error: unknown, options: CommonOptions): Interruption {
  if (error instanceof OutOfTime) return outOfTime(options);
  if (error instanceof LimitExceeded) return { cause: "limit", message: error.message };
  const detail = error instanceof Error ? error.message : String(error);
  return REFUSED_MEMORY.test(detail) ? refusedMemory(detail) : crash(detail);
}

export function outOfTime({ timeout }: CommonOptions): Interruption {
  return { cause: "time", message: `Time ran out after ${timeout} s. Try a larger timeout.` };
}

export function outOfMemory(megabytes: number): Interruption {
  return {
    cause: "memory",
    message: `The job needed more than the limit of ${megabytes} MB of memory. Try a smaller problem.`,
  };
}

function refusedMemory(detail: string): Interruption {
  const advice = detail.startsWith("WebAssembly")
    ? "Under a limit on address space (ulimit -v), set NODE_OPTIONS=--disable-wasm-trap-handler."
    : "Try a smaller problem.";
  return { cause: "memory", message: `The job ran out of memory (${detail}). ${advice}` };
}

export function crash(detail: string): Interruption {
  return {
    cause: "crash",
    message: `Pinvar crashed (${detail}). This is a bug in Pinvar, and says nothing of the query.`,
  };
}

/** The best answer so far stands, unless a crash casts doubt on the engine that gave it. */
export function interruptedAnswer({ cause, message }: Interruption, best?: Answer): Omit<JobResult, "ms"> {
  if (!best || cause === "crash") return { status: "unknown", reason: message, interrupted: cause };
  return { ...best, reason: best.reason ? `${best.reason} ${message}` : message, interrupted: cause };
}
