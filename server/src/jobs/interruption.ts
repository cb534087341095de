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

export function interruptionOf(error: unknown, options: CommonOptions): Interruption {
  if (error instanceof OutOfTime) return outOfTime(options);
  if (error instanceof LimitExceeded) return { cause: "limit", message: error.message };
  return crash(error instanceof Error ? error.message : String(error));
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
