/**
 * A claim as standard SMT-LIB commands that are unsatisfiable only if it is valid. Each comparison carries
 * the conditions under which its sides are defined. A term that SMT-LIB lacks becomes a constant, bound
 * by the facts of global-facts.ts.
 */
import { conjunctsOf, type Condition } from "../../algebra/condition";
import { definedWhere } from "../../algebra/definedness";
import { constantOf, guardsOf, type Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import type { Claim } from "../../core/claim";
import { boundsOfTypes, isIntegerType } from "../../core/variables";
import { factsAbout, isAlgebraic, isOpaque, opaqueTermsOf } from "../opaque-terms/global-facts";

export interface Script {
  readonly logic: "QF_NRA" | "ALL";
  /** Declarations, definitions and assertions, one a line, with no `set-logic` and no `check-sat`. */
  readonly commands: readonly string[];
  /** The symbol of each variable. */
  readonly symbols: ReadonlyMap<string, string>;
  /** The text of the terms that are only bounded. With any, the script may be satisfiable for a valid claim. */
  readonly approximated: readonly string[];
}

/** Reading integers as reals makes a script easier, and may make it satisfiable for a valid claim. */
export function scriptOf(claim: Claim, integers: "exact" | "as reals" = "exact"): Script {
  const printer = new Printer();
  const symbols = new Map<string, string>();
  for (const [name, type] of claim.variables) {
    const symbol = symbolOf(name, symbols.size);
    symbols.set(name, symbol);
    printer.declare(name, symbol, integers === "exact" && isIntegerType(type) ? "Int" : "Real");
  }
  const opaque = opaqueTermsOf(claim.assumption, claim.goal);
  const given = [boundsOfTypes(claim.variables), claim.assumption, ...factsAbout(opaque)].flatMap(
    conjunctsOf,
  );
  const assertions = [...given.map((part) => printer.formula(part)), `(not ${printer.formula(claim.goal)})`];
  return {
    logic: printer.usesIntegers ? "ALL" : "QF_NRA",
    commands: [...printer.declarations, ...assertions.map((formula) => `(assert ${formula})`)],
    symbols,
    approximated: opaque.filter((term) => !isAlgebraic(term)).map(print),
  };
}

/** The prefix keeps a name apart from those of SMT-LIB; the place keeps apart names that lose characters. */
function symbolOf(name: string, place: number): string {
  const plain = name.replace(/\W+/g, "_");
  return plain === name ? `v_${name}` : `v${place}_${plain}`;
}

interface Term {
  readonly text: string;
  readonly sort: "Int" | "Real" | "numeral";
}

/** A longer text gets a name, so that shared subterms are written once. */
const LONGEST_INLINE_TEXT = 120;

class Printer {
  readonly declarations: string[] = [];
  usesIntegers = false;
  private readonly constants = new Map<string, Term>();
  private readonly terms = new Map<Expression, Term>();
  private readonly formulas = new Map<Condition, string>();
  private readonly definitions = new Map<string, string>();

  declare(key: string, symbol: string, sort: "Int" | "Real", comment = ""): Term {
    this.usesIntegers ||= sort === "Int";
    this.declarations.push(`(declare-const ${symbol} ${sort})${comment}`);
    this.constants.set(key, { text: symbol, sort });
    return { text: symbol, sort };
  }

  formula(condition: Condition): string {
    const text = this.formulas.get(condition) ?? this.named(this.newFormula(condition), "Bool");
    this.formulas.set(condition, text);
    return text;
  }

  private newFormula(condition: Condition): string {
    if (condition.kind === "truth") return String(condition.value);
    if (condition.kind !== "comparison") {
      return apply(
        condition.kind,
        condition.operands.map((operand) => this.formula(operand)),
      );
    }
    const sides = [condition.left, condition.right];
    const relation = { "==": "=", "!=": "distinct" }[condition.relation as string] ?? condition.relation;
    const domain = sides.map(definedWhere).flatMap(conjunctsOf);
    const { texts } = alike(sides.map((side) => this.term(side)));
    return apply("and", [...domain.map((part) => this.formula(part)), apply(relation, texts)]);
  }

  /** It has the value of the expression wherever that is defined. */
  private term(expression: Expression): Term {
    const known = this.terms.get(expression);
    if (known) return known;
    const guards = guardsOf(expression).map((guard) => this.formula(guard));
    const value = this.unguarded(expression);
    const { text, sort } = guards.length > 0 ? choose(apply("and", guards), value, numeral(0n)) : value;
    const term = { text: sort === "numeral" ? text : this.named(text, sort), sort };
    this.terms.set(expression, term);
    return term;
  }

  private unguarded(term: Expression): Term {
    if (isOpaque(term)) return this.opaque(term);
    switch (term.kind) {
      case "number":
        return fraction(term.value);
      case "variable":
        return this.constants.get(term.name)!;
      case "sum":
        return combine(
          "+",
          term.terms.map((part) => this.term(part)),
        );
      case "product": {
        const factors = term.factors.filter(({ kind }) => kind !== "bracket");
        return factors.length > 0
          ? combine(
              "*",
              factors.map((part) => this.unguarded(part)),
            )
          : numeral(1n);
      }
      case "quotient":
        return quotient(this.unguarded(term.dividend), this.term(term.divisor));
      case "remainder":
        return this.remainder(this.term(term.dividend), this.term(term.divisor));
      case "power": {
        const exponent = Number(constantOf(term.exponent)!.numerator);
        const raised = combine("*", new Array<Term>(Math.abs(exponent)).fill(this.term(term.base)));
        return exponent > 0 ? raised : exponent < 0 ? quotient(numeral(1n), raised) : numeral(1n);
      }
      case "call":
        return this.piecewise(
          term.name,
          term.operands.map((operand) => this.term(operand)),
        );
      default:
        return numeral(1n);
    }
  }

  private piecewise(name: string, operands: readonly Term[]): Term {
    const operand = operands[0]!;
    if (name === "floor") return this.floor(operand);
    if (name === "ceil") return negate(this.floor(negate(operand)));
    const relation = name === "min" ? "<=" : ">=";
    return (name === "abs" ? [operand, negate(operand)] : operands).reduce((best, next) => {
      const { text, sort } = choose(apply(relation, alike([best, next]).texts), best, next);
      return { text: this.named(text, sort), sort };
    });
  }

  private floor(operand: Term): Term {
    this.usesIntegers = true;
    return operand.sort === "Real" ? { text: `(to_int ${operand.text})`, sort: "Int" } : operand;
  }

  private remainder(dividend: Term, divisor: Term): Term {
    if (dividend.sort === "Int" && /^[1-9]\d*$/.test(divisor.text))
      return combine("mod", [dividend, divisor]);
    return combine("-", [dividend, combine("*", [divisor, this.floor(quotient(dividend, divisor))])]);
  }

  private opaque(term: Expression): Term {
    const key = `{${print(term)}}`;
    const comment = ` ; ${print(term).replace(/[^ -~]/g, "?")}`;
    return this.constants.get(key) ?? this.declare(key, `t${this.constants.size}`, "Real", comment);
  }

  private named(text: string, sort: string): string {
    if (text.length <= LONGEST_INLINE_TEXT) return text;
    let symbol = this.definitions.get(text);
    if (!symbol) {
      symbol = `d${this.definitions.size}`;
      this.definitions.set(text, symbol);
      this.declarations.push(`(define-fun ${symbol} () ${sort} ${text})`);
    }
    return symbol;
  }
}

function apply(operator: string, operands: readonly string[]): string {
  return operands.length === 1 ? operands[0]! : `(${operator} ${operands.join(" ")})`;
}

function combine(operator: string, operands: readonly Term[]): Term {
  const { texts, sort } = alike(operands);
  return { text: apply(operator, texts), sort };
}

function choose(condition: string, then: Term, otherwise: Term): Term {
  const { texts, sort } = alike([then, otherwise]);
  return { text: apply("ite", [condition, ...texts]), sort };
}

/** The operands in one sort: integers if one is and none is real. */
function alike(operands: readonly Term[]): { texts: string[]; sort: "Int" | "Real" } {
  const sorts = operands.map(({ sort }) => sort);
  if (sorts.includes("Real") || !sorts.includes("Int")) return { texts: operands.map(asReal), sort: "Real" };
  return { texts: operands.map(({ text }) => text), sort: "Int" };
}

function asReal({ text, sort }: Term): string {
  if (sort === "numeral") return text.replace(/\d+/, "$&.0");
  return sort === "Int" ? `(to_real ${text})` : text;
}

function negate({ text, sort }: Term): Term {
  return { text: `(- ${text})`, sort };
}

function quotient(dividend: Term, divisor: Term): Term {
  return { text: `(/ ${asReal(dividend)} ${asReal(divisor)})`, sort: "Real" };
}

function fraction(value: Q.Rational): Term {
  const top = numeral(value.numerator);
  return Q.isInteger(value) ? top : quotient(top, numeral(value.denominator));
}

function numeral(value: bigint): Term {
  return { text: value < 0n ? `(- ${-value})` : `${value}`, sort: "numeral" };
}
