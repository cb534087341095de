import { createHash } from "node:crypto";
import type { Problem } from "../core/problem";

const LONGEST_DESCRIPTION = 2000;

const digests = new WeakMap<object, string>();

/** Equal for two problems that differ in nothing but layout, comments and the use of `let`. */
export function problemKey(problem: Problem): string {
  return digest(describe(problem));
}

/** Long parts are replaced by their digests, so a large node that is shared many times is still read once. */
function describe(value: unknown): string {
  if (typeof value === "string") return `${value.length}"${value}`;
  if (typeof value !== "object" || value === null) return String(value);
  const whole = digests.get(value) ?? describeParts(value);
  if (whole.length <= LONGEST_DESCRIPTION) return whole;
  const short = `#${digest(whole)}`;
  digests.set(value, short);
  return short;
}

function describeParts(value: object): string {
  let text = "";
  if (Array.isArray(value) || value instanceof Map) {
    for (const element of value) text += `${describe(element)},`;
    return `[${text}]`;
  }
  for (const name in value) {
    const field = (value as Record<string, unknown>)[name];
    if (field !== undefined) text += `${name}:${describe(field)},`;
  }
  return `{${text}}`;
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("base64url");
}
