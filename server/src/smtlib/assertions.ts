/** The assertion stack of a script. */
import type { Condition } from "../algebra/condition";
import { enforceLimit } from "../core/limits";
import type { Variables } from "../core/variables";
import { ofSort } from "./operators";
import { headOf, itemsOf, pairOf, ScriptError, sketch, symbolOf, type SExpression } from "./s-expression";
import { attributeValues, TermReader, withSort, type Definitions } from "./term";
import { constant, TYPES, type Proposition, type Sort, type Value } from "./value";

export interface DeclaredConstant {
  readonly symbol: string;
  readonly sort: Sort;
  /** Its variable in formulas: a name that is valid in a .pint file, as a symbol need not be. */
  readonly name: string;
}

export interface Assertion {
  readonly condition: Condition;
  readonly names: readonly string[];
  readonly groups: readonly string[];
}

/** The stack as it stood at one command. */
export interface Snapshot {
  readonly constants: readonly DeclaredConstant[];
  readonly assertions: readonly Assertion[];
  /** Whether an assertion was refused, so that a model of the others shows nothing. */
  readonly hasGap: boolean;
}

export function variablesIn(constants: readonly DeclaredConstant[]): Variables {
  return new Map(constants.map(({ name, sort }) => [name, TYPES[sort]]));
}

interface SortDefinition {
  readonly parameters: readonly string[];
  readonly body: SExpression;
}

interface Level {
  readonly definitions: number;
  readonly sorts: number;
  readonly constants: number;
  readonly assertions: number;
  readonly hasGap: boolean;
}

const EMPTY: Level = { definitions: 0, sorts: 0, constants: 0, assertions: 0, hasGap: false };

/** What a .pint file gives another meaning, and the names of the two formulas. */
const TAKEN_NAMES =
  "var let in if else while skip true false and or not pi phi psi const assume with when observe".split(" ");

export class AssertionStack {
  /** With `:global-declarations`, declarations outlive their level. */
  keepsDeclarations = false;
  hasGap = false;
  private readonly definitions: Definitions = new Map();
  private readonly sorts = new Map<string, SortDefinition>();
  private readonly names = new Set(TAKEN_NAMES);
  private readonly constants: DeclaredConstant[] = [];
  private readonly assertions: Assertion[] = [];
  private readonly levels: Level[] = [];
  private readonly terms = new TermReader(
    this.definitions,
    (sort) => this.sortOf(sort),
    () => variablesIn(this.constants),
  );

  get depth(): number {
    return this.levels.length;
  }

  snapshot(): Snapshot {
    return { constants: [...this.constants], assertions: [...this.assertions], hasGap: this.hasGap };
  }

  declare(symbolTerm: SExpression, sortTerm: SExpression): void {
    const [symbol, sort] = [this.freshSymbol(symbolTerm), this.sortOf(sortTerm)];
    enforceLimit("variables", this.constants.length + 1);
    const stem = symbol.replace(/\W/g, "_").replace(/^(?=\d|$)/, "_");
    let name = stem;
    for (let copy = 1; this.names.has(name); copy++) name = `${stem}_${copy}`;
    this.names.add(name);
    this.constants.push({ symbol, sort, name });
    this.definitions.set(symbol, constant(name, sort));
  }

  define(
    symbol: SExpression,
    parameterTerms: readonly SExpression[],
    sortTerm: SExpression,
    body: SExpression,
  ): void {
    const parameters = parameterTerms.map(pairOf).map(([name, sort]) => [name, this.sortOf(sort)] as const);
    const sort = this.sortOf(sortTerm);
    // Reading a body now shows its errors, and keeps it from calling itself or anything later.
    const value = withSort(ofSort(this.terms.read(body, parameters), sort), sort);
    this.definitions.set(
      this.freshSymbol(symbol),
      parameters.length > 0 ? { parameters, sort, body } : value,
    );
  }

  defineSort(symbol: SExpression, parameterTerms: SExpression, body: SExpression): void {
    const [name, parameters] = [symbolOf(symbol), itemsOf(parameterTerms).map(symbolOf)];
    if (this.sorts.has(name) || Object.hasOwn(TYPES, name))
      throw new ScriptError(symbol, "syntax", `The sort ${name} is already defined.`);
    this.sortOf(body, new Map(parameters.map((parameter) => [parameter, "Real"])));
    this.sorts.set(name, { parameters, body });
  }

  /** A refused assertion leaves no label behind. */
  assert(term: SExpression): void {
    const { size } = this.definitions;
    const labels = (key: string, part = term): string[] =>
      part.kind === "list" && headOf(part) === "!"
        ? [...attributeValues(part, key).map((label) => sketch(label)), ...labels(key, part.items[1])]
        : [];
    try {
      const condition = this.proposition(term).holds;
      this.assertions.push({ condition, names: labels(":named"), groups: labels(":interpolation-group") });
    } catch (error) {
      truncate(this.definitions, size);
      throw error;
    }
  }

  value(term: SExpression): Value {
    return this.terms.read(term).value;
  }

  proposition(term: SExpression): Proposition {
    return ofSort(this.terms.read(term), "Bool");
  }

  freshSymbol(symbol: SExpression): string {
    return this.terms.freshSymbol(symbol);
  }

  push(): void {
    const { definitions, sorts, constants, assertions, hasGap } = this;
    this.levels.push({
      definitions: definitions.size,
      sorts: sorts.size,
      constants: constants.length,
      assertions: assertions.length,
      hasGap,
    });
  }

  /** Goes back to the state before the push that left this depth. With no such push, it empties the stack. */
  popTo(depth: number): void {
    const level = this.levels[depth] ?? EMPTY;
    this.levels.length = Math.max(0, depth);
    this.assertions.length = level.assertions;
    this.hasGap = level.hasGap;
    if (this.keepsDeclarations) return;
    for (const { name } of this.constants.splice(level.constants)) this.names.delete(name);
    truncate(this.definitions, level.definitions);
    truncate(this.sorts, level.sorts);
  }

  private sortOf(sort: SExpression, bound: ReadonlyMap<string, Sort> = new Map()): Sort {
    const [head, ...operands] = sort.kind === "list" ? sort.items : [sort];
    const name = head ? sketch(head) : "";
    const plain =
      operands.length === 0 && (bound.get(name) ?? (Object.hasOwn(TYPES, name) && (name as Sort)));
    if (plain) return plain;
    const defined = this.sorts.get(name);
    if (defined?.parameters.length !== operands.length)
      throw new ScriptError(
        sort,
        "unsupported",
        `Unsupported sort ${sketch(sort)}: only Int, Real and Bool are supported.`,
      );
    const sorts = operands.map(
      (operand, place) => [defined.parameters[place]!, this.sortOf(operand, bound)] as const,
    );
    return this.sortOf(defined.body, new Map(sorts));
  }
}

function truncate(table: Map<string, unknown>, size: number): void {
  for (const key of [...table.keys()].slice(size)) table.delete(key);
}
