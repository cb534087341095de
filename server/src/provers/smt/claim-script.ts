/**
 * A claim as standard SMT-LIB commands that are unsatisfiable only if it is valid. Each comparison carries
 * the conditions under which its sides are defined. A term that SMT-LIB lacks becomes a constant, bound
 * by the facts of global-facts.ts.
 */
import { entryOf } from "../../algebra/collections";
import { all, and, compare, conjunctsOf, or } from "../../algebra/condition";
import { number, ONE, variable, ZERO, type Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import type { Claim } from "../../core/claim";
import { boundsOfTypes, isIntegerType } from "../../core/variables";
import { factsAbout, isAlgebraic, isOpaque, opaqueTermsOf } from "../opaque-terms/global-facts";
import { TermPrinter, type NumberSort } from "./term-printer";

export interface Script {
  readonly logic: "QF_NRA" | "ALL";
  /** Declarations, definitions and assertions, one a line, with no `set-logic` and no `check-sat`. */
  readonly commands: readonly string[];
  /** The symbol of each variable. */
  readonly symbols: ReadonlyMap<string, string>;
  /** The text of the terms that are only bounded. With any, the script may be satisfiable for a valid claim. */
  readonly approximated: readonly string[];
}

/** A longer text gets a name, so that shared subterms are written once. */
const LONGEST_INLINE_TEXT = 120;

export function scriptOf({ variables, assumption, goal }: Claim): Script {
  const symbols = new Map([...variables.keys()].map((name, place) => [name, symbolOf(name, place)]));
  const sortOf = (name: string): NumberSort => (isIntegerType(variables.get(name)!) ? "Int" : "Real");
  const declarations = [...symbols].map(([name, symbol]) => `(declare-const ${symbol} ${sortOf(name)})`);
  const [constants, abbreviations] = [new Map<string, string>(), new Map<string, string>()];
  const introduce = (known: Map<string, string>, key: string, command: (symbol: string) => string): string =>
    entryOf(known, key, () => {
      const symbol = `${known === constants ? "t" : "d"}${known.size}`;
      declarations.push(command(symbol));
      return symbol;
    });
  const constantFor = (term: Expression): string => {
    const text = print(term);
    return introduce(
      constants,
      text,
      (name) => `(declare-const ${name} Real) ; ${text.replace(/[^ -~]/g, "?")}`,
    );
  };
  const printer = new TermPrinter({
    variable: (name) => ({ symbol: symbols.get(name)!, sort: sortOf(name) }),
    constantFor: (term) => (isOpaque(term) ? constantFor(term) : undefined),
    statesDomains: true,
    numbers: "Real",
    abbreviate: (text, sort) =>
      text.length <= LONGEST_INLINE_TEXT
        ? text
        : introduce(abbreviations, text, (name) => `(define-fun ${name} () ${sort} ${text})`),
  });
  const opaque = opaqueTermsOf(assumption, goal);
  const given = [boundsOfTypes(variables), assumption, ...factsAbout(opaque)].flatMap(conjunctsOf);
  const assertions = [...given.map((part) => printer.print(part)), `(not ${printer.print(goal)})`];
  return {
    logic: printer.usesIntegers || [...variables.values()].some(isIntegerType) ? "ALL" : "QF_NRA",
    commands: [...declarations, ...assertions.map((formula) => `(assert ${formula})`)],
    symbols,
    approximated: opaque.filter((term) => !isAlgebraic(term)).map(print),
  };
}

/**
 * A stronger claim, in which an integer is any real that is 0 or at least 1 away from it. Solvers have a decision
 * procedure for the reals, and none for the integers. A claim without integers has no such relaxation.
 */
export function relaxedToReals({ variables, assumption, goal }: Claim): Claim | undefined {
  const integers = [...variables].flatMap(([name, type]) => (isIntegerType(type) ? [variable(name)] : []));
  if (integers.length === 0) return undefined;
  const gaps = integers.map((value) =>
    or(compare(value, "<=", number(-1)), compare(value, "==", ZERO), compare(value, ">=", ONE)),
  );
  return {
    variables: new Map([...variables.keys()].map((name) => [name, "real"])),
    assumption: and(boundsOfTypes(variables), all(gaps), assumption),
    goal,
  };
}

/** The prefix keeps a name apart from those of SMT-LIB; the place keeps apart names that lose characters. */
function symbolOf(name: string, place: number): string {
  const plain = name.replace(/\W+/g, "_");
  return plain === name ? `v_${name}` : `v${place}_${plain}`;
}
