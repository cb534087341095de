/** The options and logics that have a meaning here. */
import { isTimeout } from "../core/limits";
import type { CommonOptions } from "../core/problem";
import { argumentsOf, ScriptError, sketch, type List, type SExpression } from "./s-expression";

/** All that these ask for is always there. */
const ALWAYS_MET = ["interpolants", "interpols", "models", "unsat-cores", "unsat-assumptions"].map(
  (what) => `:produce-${what}`,
);

const DEFAULTS: readonly (readonly [string, string])[] = [
  ...[...ALWAYS_MET, ":incremental"].map((key) => [key, "true"] as const),
  [":print-success", "false"],
  [":global-declarations", "false"],
  [":timeout", "0"],
  [":random-seed", "0"],
];

export class Settings {
  private readonly values = new Map(DEFAULTS);

  get printsSuccess(): boolean {
    return this.get(":print-success") === "true";
  }

  get keepsDeclarations(): boolean {
    return this.get(":global-declarations") === "true";
  }

  /** What replaces the command line's options. `:timeout` is in milliseconds, and 0 leaves either as it is. */
  get options(): Partial<CommonOptions> {
    const [timeout, seed] = [Number(this.get(":timeout")) / 1000, Number(this.get(":random-seed"))];
    return { ...(isTimeout(timeout) && { timeout }), ...(seed > 0 && { seed }) };
  }

  get(key: string): string | undefined {
    return this.values.get(key);
  }

  /** Whether the option is known. OpenSMT's scripts write 1 and 0 for true and false. */
  set(command: List): boolean {
    const [key, value = key] = argumentsOf(command, 1, 2) as [SExpression, SExpression?];
    const [name, text] = [sketch(key), sketch(value)];
    const before = this.values.get(name);
    if (before === undefined) return false;
    const isNumeric = /^\d/.test(before);
    if (!(isNumeric ? /^\d{1,15}$/ : /^(true|false|0|1)$/).test(text))
      throw new ScriptError(value, "syntax", `${name} takes ${isNumeric ? "a numeral" : "true or false"}.`);
    this.values.set(name, isNumeric ? text : String(text === "true" || text === "1"));
    return true;
  }
}

/** Of a logic with arrays or functions, the arithmetic is read, and the rest is refused where it is declared. */
export function isKnownLogic(logic: SExpression): boolean {
  return /^(ALL(_SUPPORTED)?|CORE|(QF_)?(UF|A?(UF)?([LN]I?R?AT?|[IR]DL)))$/.test(sketch(logic));
}
