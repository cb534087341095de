/** The assertion stack of a script, and the ways in which each dialect splits it in two. */
import { enforceLimit } from "../core/limits";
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
import { attributeValues, sortOf, TermReader, type Definitions } from "./term";
import { conjunction, constant, negation, truthValue, type Proposition, type Sort } from "./value";

export interface DeclaredConstant {
  readonly symbol: string;
  readonly sort: Sort;
  /** Its variable in formulas: a name that is valid in a .pint file, as a symbol need not be. */
  readonly name: string;
}

export interface Partition {
  readonly first: Proposition;
  readonly second: Proposition;
  readonly constants: readonly DeclaredConstant[];
}

interface Assertion {
  readonly formula: Proposition;
  readonly names: readonly string[];
  readonly groups: readonly string[];
}

/** What a .pint file gives another meaning, and the names of the two formulas. */
const TAKEN_NAMES =
  "var let in if else while skip true false and or not pi phi psi const assume with when observe".split(" ");

export class AssertionStack {
  private readonly definitions: Definitions = new Map();
  private readonly terms = new TermReader(this.definitions);
  private readonly names = new Set(TAKEN_NAMES);
  private readonly constants: DeclaredConstant[] = [];
  private readonly assertions: Assertion[] = [];
  private readonly levels: { definitions: number; constants: number; assertions: number }[] = [];
  /** With `:global-declarations`, declarations outlive their level. */
  keepsDeclarations = false;

  declare(symbolTerm: SExpression, sortTerm: SExpression): void {
    const [symbol, sort] = [this.terms.freshSymbol(symbolTerm), sortOf(sortTerm)];
    enforceLimit("variables", this.constants.length + 1);
    const stem = symbol.replace(/\W/g, "_").replace(/^(?=\d|$)/, "_");
    let name = stem;
    for (let copy = 1; this.names.has(name); copy++) name = `${stem}_${copy}`;
    this.names.add(name);
    this.constants.push({ symbol, sort, name });
    this.definitions.set(symbol, constant(name, sort));
  }

  define(
    symbolTerm: SExpression,
    parameterTerms: readonly SExpression[],
    sort: SExpression,
    body: SExpression,
  ): void {
    const parameters = parameterTerms.map(pairOf).map(([name, sort]) => [name, sortOf(sort)] as const);
    // Reading a body now shows its errors, and keeps it from calling itself or anything later.
    const placeholders = parameters.map(([name, sort]) => [name, constant(name, sort)] as const);
    const value = this.terms.read(body, sortOf(sort), placeholders);
    this.definitions.set(
      this.terms.freshSymbol(symbolTerm),
      parameters.length > 0 ? { parameters, body } : value,
    );
  }

  assert(term: SExpression): void {
    const formula = this.terms.read(term, "Bool");
    const labels = (key: string, part = term): string[] =>
      part.kind === "list" && headOf(part) === "!"
        ? [...attributeValues(part, key).map((label) => sketch(label)), ...labels(key, part.items[1])]
        : [];
    this.assertions.push({ formula, names: labels(":named"), groups: labels(":interpolation-group") });
  }

  get depth(): number {
    return this.levels.length;
  }

  push(): void {
    const { definitions, constants, assertions } = this;
    this.levels.push({
      definitions: definitions.size,
      constants: constants.length,
      assertions: assertions.length,
    });
  }

  /** Goes back to the state before the push that left this depth. With no such push, it empties the stack. */
  popTo(depth: number): void {
    const level = this.levels[depth] ?? { definitions: 0, constants: 0, assertions: 0 };
    this.levels.length = Math.max(0, depth);
    this.assertions.length = level.assertions;
    if (this.keepsDeclarations) return;
    for (const { name } of this.constants.splice(level.constants)) this.names.delete(name);
    for (const symbol of [...this.definitions.keys()].slice(level.definitions))
      this.definitions.delete(symbol);
  }

  /** Every assertion against `false`, for a `check-sat` that no interpolant is asked of. */
  whole(): Partition {
    return this.partition(this.assertions, truthValue(false));
  }

  /** SMTInterpol: each part is a name or an `and` of names, and the other assertions join both. */
  splitByNames(firstPart: SExpression, secondPart: SExpression): Partition {
    const [first, second] = [firstPart, secondPart].map((part) => {
      const labels = headOf(part) === "and" ? argumentsOf(part as List, 1, Infinity) : [part];
      return new Set(labels.flatMap((label) => this.labelled("names", label)));
    }) as [Set<Assertion>, Set<Assertion>];
    const side = (own: Set<Assertion>, other: Set<Assertion>): Assertion[] =>
      this.assertions.filter((assertion) => own.has(assertion) || !other.has(assertion));
    return this.partition(side(first, second), formulaOf(side(second, first)));
  }

  /** MathSAT: the listed groups against all other assertions. */
  splitByGroups(groups: SExpression): Partition {
    const first = new Set(itemsOf(groups).flatMap((label) => this.labelled("groups", label)));
    return this.partition(
      [...first],
      formulaOf(this.assertions.filter((assertion) => !first.has(assertion))),
    );
  }

  /** cvc5: the assertions against the negation of a conjecture. */
  splitByConjecture(name: SExpression, conjecture: SExpression): Partition {
    this.terms.freshSymbol(name);
    return this.partition(this.assertions, negation(this.terms.read(conjecture, "Bool")));
  }

  private labelled(kind: "names" | "groups", label: SExpression): Assertion[] {
    const text = label.kind === "number" ? label.text : symbolOf(label);
    const found = this.assertions.filter((assertion) => assertion[kind].includes(text));
    if (found.length > 0) return found;
    const attribute = kind === "names" ? ":named" : ":interpolation-group";
    throw new ScriptError(label, "undeclared", `No assertion is marked ${attribute} ${text}.`);
  }

  private partition(first: readonly Assertion[], second: Proposition): Partition {
    return { first: formulaOf(first), second, constants: [...this.constants] };
  }
}

function formulaOf(assertions: readonly Assertion[]): Proposition {
  return conjunction(assertions.map(({ formula }) => formula));
}
