/** Gives terms their values. */
import { not } from "../algebra/condition";
import { number } from "../algebra/expression";
import { mentionsAny } from "../algebra/queries";
import * as Q from "../algebra/rational";
import { enforceLimit, LimitExceeded } from "../core/limits";
import type { Variables, VariableType } from "../core/variables";
import { withoutQuantifier } from "../provers/linear/quantifiers";
import { CONSTANTS, divisibleBy, ofSort, OPERATORS, type Operand } from "./operators";
import {
  argumentsOf,
  headOf,
  itemsOf,
  pairOf,
  ScriptError,
  sketch,
  symbolOf,
  type List,
  type SExpression,
} from "./s-expression";
import {
  breadthOf,
  constant,
  enforceSize,
  negation,
  possibly,
  quantity,
  rootsOf,
  TYPES,
  type Sort,
  type Value,
} from "./value";

/** A function with parameters, from `define-fun`. */
export interface Macro {
  readonly parameters: readonly (readonly [string, Sort])[];
  readonly sort: Sort;
  readonly body: SExpression;
}

export type Definitions = Map<string, Value | Macro>;

/** The values that each name is bound to, innermost last. */
type Bindings = Map<string, Value[]>;

/** Flattening copies the operands of a sum or a conjunction, which a chain of `let`s can do again and again. */
const OPERANDS_COPIED_IN_A_STEP = 4;

/** Reads the terms of one script. A term that has a `:named` label joins the definitions. */
export class TermReader {
  private steps = 0;

  private readonly bound = new Map<string, VariableType>();

  constructor(
    private readonly definitions: Definitions,
    private readonly sortOf: (sort: SExpression) => Sort,
    private readonly declared: () => Variables,
  ) {}

  /** Each parameter stands for any value of its sort. */
  read(term: SExpression, parameters: Macro["parameters"] = []): Operand {
    this.steps = 0;
    this.bound.clear();
    const placeholders = parameters.map(
      ([symbol, sort]) => [symbol, constant(this.boundName(sort), sort)] as const,
    );
    return { term, value: this.valueOf(term, bindingsOf(placeholders), 0) };
  }

  /** No declared constant has such a name. */
  private boundName(sort: Sort): string {
    const name = `bound ${this.bound.size}`;
    this.bound.set(name, TYPES[sort]);
    return name;
  }

  private quantifiedValue(term: List, bindings: Bindings, depth: number): Value {
    const [pairs, body] = argumentsOf(term, 2) as [SExpression, SExpression];
    const inner = new Map(bindings);
    const names = itemsOf(pairs)
      .map(pairOf)
      .map(([symbol, sortTerm]) => {
        const sort = this.sortOf(sortTerm);
        const name = this.boundName(sort);
        inner.set(symbol, [constant(name, sort)]);
        return name;
      });
    const value = ofSort({ term: body, value: this.valueOf(body, inner, depth) }, "Bool");
    const isExistential = headOf(term) === "exists";
    const variables = new Map([...this.declared(), ...this.bound]);
    const wanted = isExistential ? value.holds : value.fails;
    const holds = possibly(wanted) === wanted && withoutQuantifier(wanted, new Set(names), variables);
    if (!holds) {
      const message = `Unsupported quantifier ${headOf(term)}: only a small linear formula may stand under one.`;
      throw new ScriptError(term.items[0]!, "unsupported", message);
    }
    const exists = { sort: "Bool", holds, fails: not(holds) } as const;
    return isExistential ? exists : negation(exists);
  }

  /** Refuses a symbol that is in use. A script may take over the name of a built-in function. */
  freshSymbol(symbol: SExpression): string {
    const name = symbolOf(symbol);
    if (!this.definitions.has(name) && name !== "true" && name !== "false") return name;
    throw new ScriptError(symbol, "syntax", `The symbol ${name} is already declared.`);
  }

  private valueOf(term: SExpression, bindings: Bindings, depth: number): Value {
    return withinLimits(term, () => {
      enforceLimit("scriptNesting", depth);
      enforceLimit("expressionSize", ++this.steps);
      if (term.kind !== "list") return this.atomValue(term, bindings);
      if (headOf(term) === "let") return this.letValue(term, bindings, depth + 1);
      if (headOf(term) === "!") return this.annotatedValue(term, bindings, depth + 1);
      const isQuantified = headOf(term) === "exists" || headOf(term) === "forall";
      const value = isQuantified
        ? this.quantifiedValue(term, bindings, depth + 1)
        : this.applicationValue(term, bindings, depth + 1);
      enforceSize([value]);
      this.steps += breadthOf(value) / OPERANDS_COPIED_IN_A_STEP;
      return value;
    });
  }

  private atomValue(atom: Exclude<SExpression, List>, bindings: Bindings): Value {
    const { kind, text } = atom;
    if (kind === "number") {
      enforceLimit("digits", text.length);
      return quantity(number(Q.fromDecimal(text.replace(/\.$/, ""))), text.includes(".") ? "Real" : "Int");
    }
    if (kind !== "symbol")
      throw new ScriptError(atom, "type", `Expected a term of sort Int, Real or Bool, not a ${kind}.`);
    const meaning = bindings.get(text)?.at(-1) ?? this.definitions.get(text) ?? CONSTANTS.get(text);
    if (meaning && !("body" in meaning)) return meaning;
    if (meaning ?? OPERATORS.has(text))
      throw new ScriptError(atom, "type", `The function ${text} needs arguments.`);
    if (/^-?\.?\d/.test(text)) {
      throw new ScriptError(
        atom,
        "syntax",
        `${text} is no SMT-LIB number. Write a decimal such as 0.001, or (/ 1 3).`,
      );
    }
    throw new ScriptError(atom, "undeclared", `The symbol ${text} is not declared.`);
  }

  /** Tools print thousands of `let`s inside each other, so a chain of them takes no stack. */
  private letValue(first: List, bindings: Bindings, depth: number): Value {
    const bound: string[] = [];
    let term: SExpression = first;
    while (term.kind === "list" && headOf(term) === "let") {
      const [pairs, body]: SExpression[] = argumentsOf(term, 2);
      const values = itemsOf(pairs!)
        .map(pairOf)
        .map(([name, value]) => [name, this.valueOf(value, bindings, depth)] as const);
      for (const [name, value] of values) {
        if (!bindings.has(name)) bindings.set(name, []);
        bindings.get(name)!.push(value);
        bound.push(name);
      }
      term = body!;
    }
    const value = this.valueOf(term, bindings, depth);
    for (const name of bound) bindings.get(name)!.pop();
    return value;
  }

  private annotatedValue(term: List, bindings: Bindings, depth: number): Value {
    const side = term.items.find((item) => item.kind === "keyword" && item.text === ":side");
    if (side)
      throw new ScriptError(side, "unsupported", "Unsupported attribute :side. Name the parts with :named.");
    const value = this.valueOf(argumentsOf(term, 2, Infinity)[0]!, bindings, depth);
    for (const label of attributeValues(term, ":named")) {
      if (this.bound.size > 0 && rootsOf(value).some((root) => mentionsAny(root, new Set(this.bound.keys()))))
        throw new ScriptError(
          label,
          "syntax",
          "A :named term cannot mention a parameter or a quantified variable.",
        );
      this.definitions.set(this.freshSymbol(label), value);
    }
    return value;
  }

  private applicationValue(term: List, bindings: Bindings, depth: number): Value {
    const [head] = term.items;
    if (!head) throw new ScriptError(term, "syntax", "Expected a term inside these parentheses.");
    const name = sketch(head);
    const operandsOf = (least: number, most?: number): { term: SExpression; value: Value }[] =>
      argumentsOf(term, least, most).map((part) => ({
        term: part,
        value: this.valueOf(part, bindings, depth),
      }));

    const defined = this.definitions.get(name);
    if (defined && "body" in defined) {
      const operands = operandsOf(defined.parameters.length);
      const values = defined.parameters.map(
        ([name, sort], index) => [name, ofSort(operands[index]!, sort)] as const,
      );
      return withSort(this.valueOf(defined.body, bindingsOf(values), depth), defined.sort);
    }
    const divisor = /^\(_ divisible ([1-9]\d*)\)$/.exec(name)?.[1];
    const operator = divisor ? divisibleBy(BigInt(divisor)) : OPERATORS.get(name);
    if (operator) return operator.apply(operandsOf(operator.least, operator.most));
    if (defined) throw new ScriptError(head, "type", `${name} is a constant, and takes no arguments.`);
    throw new ScriptError(head, "unsupported", `Unsupported or undeclared function ${name}.`);
  }
}

/** An integer that stands for a real counts as one from then on. */
export function withSort(value: Value, sort: Sort): Value {
  return { ...value, sort } as Value;
}

/** The values that an annotated term `(! t :key value …)` gives to one key. */
export function attributeValues({ items }: List, key: string): SExpression[] {
  return items.flatMap((item, index) => {
    if (item.kind !== "keyword" || item.text !== key) return [];
    const value = items[index + 1];
    if (value && value.kind !== "keyword") return [value];
    throw new ScriptError(item, "syntax", `Expected a name after ${key}.`);
  });
}

/** Gives a limit that is exceeded a place in the script. */
export function withinLimits<T>(place: SExpression, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof LimitExceeded ? new ScriptError(place, "limit", error.message) : error;
  }
}

function bindingsOf(values: readonly (readonly [string, Value])[]): Bindings {
  return new Map(values.map(([name, value]) => [name, [value]]));
}
