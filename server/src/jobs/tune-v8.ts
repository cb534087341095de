/**
 * While a job runs, makes V8 wait about ten times as long before it optimises a function. Most queries end before that
 * work would pay, and run up to twice as fast without it. The setting holds for the whole process, so the library leaves
 * it alone. Later versions of V8 have a cheaper compiler in between, and no such flag.
 */
import { setFlagsFromString } from "node:v8";

export type ThreadState = "starting" | "idle" | "busy" | "dead";

const INTERRUPT_BUDGET = { usual: 67_584, tuned: 700_000 };

let isWanted = false;
const states = new Map<object, ThreadState>();

export function tuneV8(): void {
  isWanted = process.versions.v8.startsWith("11.");
}

/** V8 refuses bytecode that was made under other flags, Node's own included, so a worker starts under the usual ones. */
export function noteState(thread: object, state: ThreadState): void {
  if (state === "dead") states.delete(thread);
  else states.set(thread, state);
  const all = new Set(states.values());
  const budget = INTERRUPT_BUDGET[all.has("busy") && !all.has("starting") ? "tuned" : "usual"];
  if (isWanted) setFlagsFromString(`--interrupt-budget=${budget}`);
}
