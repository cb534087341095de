import { createHash } from "node:crypto";
import type { Problem } from "../core/problem";

const LONGEST_DESCRIPTION = 2000;

const descriptions = new WeakMap<object, string>();

/** Equal for two problems that differ in nothing but layout, comments and the use of `let`. */
export function problemKey(problem: Problem): string {
  return digest(describe(problem));
}

/** Long parts are replaced by their digests, so a node that is shared many times is still read once. */
function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return String(value);
  let description = descriptions.get(value);
  if (description === undefined) {
    const whole = describeParts(value);
    description = whole.length > LONGEST_DESCRIPTION ? `#${digest(whole)}` : whole;
    descriptions.set(value, description);
  }
  return description;
}

function describeParts(value: object): string {
  if (Array.isArray(value) || value instanceof Map) return `[${[...value].map(describe).join()}]`;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  const described = fields.map(([name, field]) => `${name}:${describe(field)}`);
  return `{${described.sort().join()}}`;
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("base64url");
}
