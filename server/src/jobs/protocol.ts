/** The messages between a pool and its workers. A worker has one request at a time. */
import type { CommonOptions } from "../core/problem";
import type { Answer } from "../core/result";
import type { Interruption } from "./interruption";
import type { TaskName } from "./tasks";

export interface Request {
  readonly task: TaskName;
  readonly input: unknown;
  readonly options: CommonOptions;
}

export type Reply =
  | { readonly kind: "ready" }
  | { readonly kind: "progress"; readonly activity: string }
  | { readonly kind: "offer"; readonly answer: Answer }
  /** A spent worker must not be used again. */
  | { readonly kind: "done"; readonly output: unknown; readonly isSpent: boolean }
  | { readonly kind: "failed"; readonly interruption: Interruption };
