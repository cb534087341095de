/**
 * Makes V8 wait about ten times as long before it optimises a function. Most queries end before that work would pay,
 * and run up to twice as fast without it. The setting holds for the whole process, so the library leaves it alone.
 * Later versions of V8 have a cheaper compiler in between, and no such flag.
 */
import { setFlagsFromString } from "node:v8";

const INTERRUPT_BUDGET = { usual: 67_584, tuned: 700_000 };

let isWanted = false;
const starting = new Set<object>();

export function tuneV8(): void {
  isWanted = process.versions.v8.startsWith("11.");
  apply();
}

/** V8 refuses bytecode that was made under other flags, Node's own included, so a worker starts under the usual ones. */
export function noteStarting(worker: object, isStarting: boolean): void {
  if (isStarting) starting.add(worker);
  else if (!starting.delete(worker)) return;
  apply();
}

function apply(): void {
  if (isWanted)
    setFlagsFromString(`--interrupt-budget=${INTERRUPT_BUDGET[starting.size > 0 ? "usual" : "tuned"]}`);
}
