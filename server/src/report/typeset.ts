/** A result as plain data for the panel, with each formula both as LaTeX and as source text. */
import { print } from "../algebra/print";
import type { Node } from "../algebra/traverse";
import type { Problem } from "../core/problem";
import type { Result } from "../core/result";
import { decimal } from "../core/words";
import { explain, headline } from "./explain";
import { latex } from "./latex";
import { duration, type Phrase } from "./phrase";

export interface Formula {
  readonly latex: string;
  readonly source: string;
}

export type TypesetPhrase = readonly (string | Formula)[];

export interface TypesetReport {
  readonly duration: string;
  readonly headline: TypesetPhrase;
  /** What the copy buttons give. */
  readonly answer?: Formula;
  readonly facts: readonly { readonly label: string; readonly phrase: TypesetPhrase }[];
  readonly rounds: readonly {
    readonly candidate?: Formula;
    readonly outcome: string;
    readonly loss?: string;
  }[];
}

export function typesetReport(problem: Problem, result: Result): TypesetReport {
  const answer = result.result ?? result.invariant;
  return {
    duration: duration(result.ms),
    headline: typesetPhrase(headline(problem, result)),
    answer: answer && formula(answer),
    facts: explain(problem, result).map(({ label, phrase }) => ({ label, phrase: typesetPhrase(phrase) })),
    rounds: (result.rounds ?? []).map(({ candidate, outcome, loss }) => ({
      candidate: candidate && formula(candidate),
      outcome,
      loss: loss === undefined ? undefined : decimal(loss, 3),
    })),
  };
}

export function typesetPhrase(phrase: Phrase): TypesetPhrase {
  return phrase.map((part) =>
    typeof part === "string"
      ? part.replace(/^ (<=|>=|==) $/, (_, sign: string) => ` ${SIGNS.get(sign)} `)
      : formula(part),
  );
}

export function formula(node: Node): Formula {
  return { latex: latex(node), source: print(node) };
}

const SIGNS = new Map([
  ["<=", "≤"],
  [">=", "≥"],
  ["==", "="],
]);
