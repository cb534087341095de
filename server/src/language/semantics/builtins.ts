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
  entry("E", ["e"], "The expected value of e when the program ends. `E(e | c)` is conditional on c."),
  entry("Var", ["e"], "The variance of e when the program ends."),
  entry("Cov", ["e", "f"], "The covariance of e and f when the program ends."),
  entry("distribution", ["e"], "Each value of an integer e when the program ends, with its probability."),
  entry(
    "Pr",
    ["condition"],
    "The probability that the program ends with the condition true. `Pr(a | b)` is conditional on b.",
  ),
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

/** The names that mean something in a query on a program, unless the file declares them. */
export const QUERY_NAMES: ReadonlyMap<string, string> = new Map([
  ["ert", QUANTITIES.get("ert")!.description],
  ["infinity", "A value that a quantity may have. `after infinity` is the limit as the iterations grow."],
  ["fails", "In `Pr(fails)`: an `assert` fails."],
  ["accepted", "In `Pr(accepted)`: no `observe` rejects the run."],
  ["terminates", "Claims that the program ends with probability 1."],
  ["safe", "Claims that no `assert` fails."],
]);

export const CHOOSE = "choose";

/** Each with its base. */
export const LOGARITHMS: ReadonlyMap<string, number> = new Map([
  ["log2", 2],
  ["log10", 10],
]);

const STATEMENTS: ReadonlyMap<string, Signature> = new Map([
  entry("tick", ["cost"], "Adds a cost to the running time."),
  entry("observe", ["condition"], "Rejects the run unless the condition holds."),
  entry("assert", ["condition"], "Where the condition is false, the run fails and stops."),
]);

const CALLEES: ReadonlyMap<string, Signature> = new Map([
  ...FUNCTIONS,
  ...FOLDS,
  ...DISTRIBUTIONS,
  ...QUANTITIES,
  ...[...LOGARITHMS].map(([name, base]) => entry(name, ["x"], `The logarithm to the base ${base}.`)),
  entry(CHOOSE, ["low", "high"], "An adversary picks a value of the variable's type from low to high."),
]);

/** What papers and other tools call the built-in words. */
const SYNONYMS: ReadonlyMap<string, string> = new Map([
  ["ln", "log"],
  ["π", "pi"],
  ["ε", "epsilon"],
  ["ϵ", "epsilon"],
  ["β", "beta"],
  ["inf", "infinity"],
  ["∞", "infinity"],
  ["P", "Pr"],
  ["wp", "wpe"],
  ["flip", "bernoulli"],
  ...[...DISTRIBUTIONS.keys()].map(
    (name) => [name.replace(/(?:^|_)(.)/g, (_, first: string) => first.toUpperCase()), name] as const,
  ),
  ["Sin", "sin"],
  ["Cos", "cos"],
  ["Exp", "exp"],
  ["DiscreteUniform", "uniform_int"],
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
  return CALLEES.get(name) ?? STATEMENTS.get(name);
}

export function isBuiltinCallee(word: string): boolean {
  return CALLEES.has(canonicalWord(word));
}

export function signatureText(
  name: string,
  { parameters, isVariadic }: Omit<Signature, "description">,
): string {
  return parameters.length > 0 ? `${name}(${parameters.join(", ")}${isVariadic ? ", …" : ""})` : name;
}

function entry(name: string, parameters: string[], description: string): [string, Signature] {
  return [name, { parameters, description }];
}
