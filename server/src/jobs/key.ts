import { createHash } from "node:crypto";
import type { Problem } from "../core/problem";

const LONGEST_DESCRIPTION = 2000;

const digests = new WeakMap<object, string>();

/** Equal for two problems that differ in nothing but layout, comments and the use of `let`. */
export function problemKey(problem: Problem): string {
  return digest(describe(problem));
}

/** Long parts are replaced by their digests, so a long node that is shared many times is still read once. */
function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return String(value);
  const known = digests.get(value);
  if (known !== undefined) return known;
  const whole = describeParts(value);
  if (whole.length <= LONGEST_DESCRIPTION) return whole;
  digests.set(value, `#${digest(whole)}`);
  return digests.get(value)!;
}

/** An editor asks for keys at every keystroke, so this makes no arrays. */
function describeParts(value: object): string {
  let parts = "";
  if (Array.isArray(value) || value instanceof Map) {
    for (const part of value) parts += `${describe(part)},`;
    return `[${parts}]`;
  }
  for (const name in value) {
    const field = (value as Record<string, unknown>)[name];
    if (field !== undefined) parts += `${name}:${describe(field)},`;
  }
  return `{${parts}}`;
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("base64url");
}
