import { setFlagsFromString } from "node:v8";

/**
 * Makes V8 wait about ten times as long before it optimises a function. Most queries end before that work would pay,
 * and run up to twice as fast without it. The setting holds for the whole process, so the library leaves it alone.
 * Later versions of V8 have a cheaper compiler in between, and no such flag.
 */
export function tuneV8(): void {
  if (process.versions.v8.startsWith("11.")) setFlagsFromString("--interrupt-budget=700000");
}
