import { createHash } from "node:crypto";
import type { Problem } from "../core/problem";

/** Equal for two problems that differ in nothing but layout, comments, the use of `let` and the timeout. */
export function meaningKey(problem: Problem): string {
  length = 0;
  describe({ ...problem, options: { ...problem.options, timeout: undefined } });
  return digestFrom(0);
}

const LONGEST_DESCRIPTION = 2000;

const digests = new WeakMap<object, string>();

/** An editor asks for keys at every keystroke, so descriptions go into one buffer and make no garbage. */
let buffer = new Uint16Array(4 * LONGEST_DESCRIPTION);
let length = 0;

/** Long parts are replaced by their digests, so a long node that is shared many times is still read once. */
function describe(value: unknown): void {
  if (typeof value !== "object" || value === null)
    return write(typeof value === "string" ? '"' : "=", String(value));
  const known = digests.get(value);
  if (known) return write("#", known);
  const start = length;
  describeParts(value);
  if (length - start <= LONGEST_DESCRIPTION) return;
  const digest = digestFrom(start);
  digests.set(value, digest);
  length = start;
  write("#", digest);
}

function describeParts(value: object): void {
  if (Array.isArray(value) || value instanceof Map) {
    write("[", "");
    for (const part of value) describe(part);
  } else {
    write("{", "");
    for (const name in value) {
      const field = (value as Record<string, unknown>)[name];
      if (field === undefined) continue;
      write(":", name);
      describe(field);
    }
  }
  write(".", "");
}

/** The text's length comes before it, so that no text can be taken for a mark. */
function write(mark: string, text: string): void {
  const end = length + 3 + text.length;
  if (end > buffer.length) {
    const larger = new Uint16Array(2 * end);
    larger.set(buffer);
    buffer = larger;
  }
  buffer[length++] = mark.charCodeAt(0);
  buffer[length++] = text.length;
  buffer[length++] = text.length >>> 16;
  for (let index = 0; index < text.length; index++) buffer[length++] = text.charCodeAt(index);
}

function digestFrom(start: number): string {
  return createHash("sha256").update(buffer.subarray(start, length)).digest("base64url");
}
