/** The words that mean something without being declared, each with what the editor says of it. */
import { FUNCTIONS as BUILT_INS } from "../../algebra/functions/table";
import type { VariableType } from "../../core/variables";
import { FAMILIES } from "../../program/distributions/table";

export interface Signature {
  readonly parameters: readonly string[];
  readonly description: string;
  /** Whether it takes any number of operands. */
  readonly isVariadic?: boolean;
}

const INDEX = "i in low..high";

export const FUNCTIONS: ReadonlyMap<string, Signature> = new Map(Object.entries(BUILT_INS));

export const FOLDS: ReadonlyMap<string, Signature> = new Map([
  entry("all", [INDEX, "condition"], "Holds if the condition does for every i."),
  entry("any", [INDEX, "condition"], "Holds if the condition does for some i."),
  entry("sum", [INDEX, "term"], "The sum of the term over every i."),
  entry("prod", [INDEX, "factor"], "The product of the factor over every i."),
]);

export const DISTRIBUTIONS: ReadonlyMap<string, Signature> = new Map(
  [...FAMILIES].flatMap(([name, { signature }]) => (signature ? [[name, signature] as const] : [])),
);

export const QUANTITIES: ReadonlyMap<string, Signature> = new Map([
  entry("wpe", ["e"], "The expected value of e when the program ends. Runs that never end count as 0."),
  entry("Pr", ["condition"], "The probability that the program ends with the condition true."),
  entry(
    "ert",
    [],
    "The expected sum of the tick costs or, with no tick, the expected number of loop iterations.",
  ),
]);

export const TYPES: ReadonlyMap<string, string> = new Map<VariableType, string>([
  ["bool", "0 or 1, usable as a number or as a condition"],
  ["nat", "an integer that is at least 0"],
  ["int", "any integer"],
  ["real", "any real number"],
  ["prob", "a real number strictly between 0 and 1"],
]);

const TICK: Signature = { parameters: ["cost"], description: "Adds a cost to the running time." };

/** What papers and other tools call the built-in words. */
const SYNONYMS: ReadonlyMap<string, string> = new Map([
  ["ln", "log"],
  ["π", "pi"],
  ["ε", "epsilon"],
  ["ϵ", "epsilon"],
  ["β", "beta"],
  ["unif", "uniform_int"],
  ["unif_d", "uniform_int"],
  ["unif_c", "uniform"],
  ["nparam", "nat"],
  ["rparam", "real"],
]);

export function canonicalWord(word: string): string {
  return SYNONYMS.get(word) ?? word;
}

/** That of any word that takes operands. */
export function signatureOf(word: string): Signature | undefined {
  const name = canonicalWord(word);
  return name === "tick"
    ? TICK
    : (FUNCTIONS.get(name) ?? FOLDS.get(name) ?? DISTRIBUTIONS.get(name) ?? QUANTITIES.get(name));
}

export function isBuiltinCallee(word: string): boolean {
  return word !== "tick" && signatureOf(word) !== undefined;
}

export function signatureText(name: string, { parameters, isVariadic }: Signature): string {
  return parameters.length > 0 ? `${name}(${parameters.join(", ")}${isVariadic ? ", …" : ""})` : name;
}

function entry(name: string, parameters: string[], description: string): [string, Signature] {
  return [name, { parameters, description }];
}
