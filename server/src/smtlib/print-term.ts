/** Formulas in the script's own symbols. Unlike the provers' scripts, they keep functions such as `sin`. */
import type { Node } from "../algebra/traverse";
import { TermPrinter, type Sort } from "../provers/smt/term-printer";
import type { DeclaredConstant } from "./assertions";

export interface Vocabulary {
  /** By the names of their variables. */
  readonly constants: ReadonlyMap<string, DeclaredConstant>;
  readonly pi: "pi" | "real.pi";
}

const RESERVED_WORDS =
  /^(!|_|as|let|exists|forall|match|par|BINARY|DECIMAL|HEXADECIMAL|NUMERAL|STRING|assert|echo|exit|pop|push|reset|(check|declare|define|get|reset|set)-.*)$/;

export function printTerm(node: Node, { constants, pi }: Vocabulary, sort?: Sort): string {
  return new TermPrinter({
    variable: (name) => ({
      symbol: printSymbol(constants.get(name)!.symbol),
      sort: constants.get(name)!.sort,
    }),
    constantFor: ({ kind }) => (kind === "pi" ? pi : undefined),
    statesDomains: false,
    numbers: [...constants.values()].some((own) => own.sort === "Int") ? "Int" : "Real",
    abbreviate: (text) => text,
  }).print(node, sort);
}

export function printSymbol(symbol: string): string {
  const isSimple = /^(?!-?\d)[\w~!@$%^&*+=<>.?/-]+$/.test(symbol) && !RESERVED_WORDS.test(symbol);
  return isSimple ? symbol : `|${symbol}|`;
}

export function printString(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}
