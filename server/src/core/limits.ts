/** Input past one of these is refused at once, with a message that names the limit. */
import { grouped } from "./words";

export const LIMITS = {
  fileCharacters: { most: 2_000_000, what: "characters in a file" },
  nesting: { most: 100, what: "levels of nesting" },
  scriptNesting: { most: 500, what: "levels of nesting in an SMT-LIB script, not counting let" },
  branches: { most: 200, what: "branches in a chain of else if or [p]" },
  depth: { most: 500, what: "levels of operations inside each other once every let is written out" },
  fileOperations: {
    most: 1_000_000,
    what: "operations to read a whole file, where a long number counts as many",
  },
  variables: { most: 10_000, what: "variables, counting each element of an array" },
  expressionSize: {
    most: 300_000,
    what: "operations once every let, sum, prod, all and any is written out",
  },
  statements: { most: 20_000, what: "statements once every call and short for loop is written out" },
  jumps: { most: 200, what: "break, continue or return statements in one loop or procedure" },
  indexedElements: { most: 200, what: "elements that one computed index or one assignment reaches" },
  exponent: { most: 10_000, what: "as the magnitude of a constant exponent in an SMT-LIB script" },
  digits: { most: 10_000, what: "digits in a number" },
  disjuncts: { most: 1_000, what: "disjuncts in a formula's disjunctive form" },
  templateSize: { most: 2_000, what: "functions in a template" },
  samples: { most: 5_000_000, what: "samples from one disjunct" },
  sampledValues: { most: 60_000_000, what: "sampled numbers held at once" },
  simulatedRuns: { most: 100_000_000, what: "simulated runs (states times runs)" },
  timeout: { most: 86_400, what: "seconds as a timeout" },
} as const;

export type Limit = keyof typeof LIMITS;

/** Thrown for input past a limit. The front ends show its message. */
export class LimitExceeded extends Error {
  constructor(limit: Limit, advice = "") {
    const { most, what } = LIMITS[limit];
    super(`This is past the limit of ${grouped(most)} ${what}. ${advice}`.trim());
  }
}

export function enforceLimit(limit: Limit, amount: number, advice?: string): void {
  if (!(amount <= LIMITS[limit].most)) throw new LimitExceeded(limit, advice);
}

export function isTimeout(seconds: unknown): seconds is number {
  return typeof seconds === "number" && seconds > 0 && seconds <= LIMITS.timeout.most;
}
