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
  /** Whether the script's logic allows only linear terms. */
  readonly isLinear: boolean;
  /** In a sequence, the interpolant of the previous partition and the added assertions imply this one's. */
  readonly continues?: { readonly previous: Partition; readonly added: Proposition };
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
  /** The last split by groups, as long as the assertions stand as they did then. */
  private lastGroups?: { first: ReadonlySet<Assertion>; partition: Partition };
  /** With `:global-declarations`, declarations outlive their level. */
  keepsDeclarations = false;
  isLinear = false;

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
    this.lastGroups = undefined;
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
    this.lastGroups = undefined;
    if (this.keepsDeclarations) return;
    for (const { name } of this.constants.splice(level.constants)) this.names.delete(name);
    for (const symbol of [...this.definitions.keys()].slice(level.definitions))
      this.definitions.delete(symbol);
  }

  /** Every assertion against `false`, for a `check-sat` that no interpolant is asked of. */
  whole(): Partition {
    return this.partition(this.assertions, truthValue(false));
  }

  /** SMTInterpol: each part is a name or an `and` of names, and the other assertions join every part. */
  splitByNames(partTerms: readonly SExpression[]): Partition[] {
    enforceLimit("expressionSize", (partTerms.length - 2) * this.assertions.length);
    const parts = partTerms.map((part) => {
      if (part.kind === "list" && headOf(part) !== "and")
        throw new ScriptError(part, "unsupported", "Unsupported tree of interpolants.");
      const labels = part.kind === "list" ? argumentsOf(part, 1, Infinity) : [part];
      return labels.flatMap((label) => this.labelled("names", label));
    });
    const named = new Set(parts.flat());
    const between = (start: number, end?: number): Assertion[] => {
      const own = new Set(parts.slice(start, end).flat());
      return this.assertions.filter((assertion) => own.has(assertion) || !named.has(assertion));
    };
    const partitions: Partition[] = [];
    for (let cut = 1; cut < parts.length; cut++) {
      const previous = partitions.at(-1);
      partitions.push({
        ...this.partition(between(0, cut), formulaOf(between(cut))),
        continues: previous && { previous, added: formulaOf(between(cut - 1, cut)) },
      });
    }
    return partitions;
  }

  /** MathSAT: the listed groups against all other assertions. Requests with growing lists form a sequence. */
  splitByGroups(groups: SExpression): Partition {
    const first = new Set(itemsOf(groups).flatMap((label) => this.labelled("groups", label)));
    const last = this.lastGroups;
    const added = [...first].filter((assertion) => !last?.first.has(assertion));
    const isNext = last && added.length > 0 && last.first.size + added.length === first.size;
    const partition = {
      ...this.partition([...first], formulaOf(this.assertions.filter((assertion) => !first.has(assertion)))),
      continues: isNext ? { previous: last.partition, added: formulaOf(added) } : undefined,
    };
    this.lastGroups = { first, partition };
    return partition;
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
    return { first: formulaOf(first), second, constants: [...this.constants], isLinear: this.isLinear };
  }
}

function formulaOf(assertions: readonly Assertion[]): Proposition {
  return conjunction(assertions.map(({ formula }) => formula));
}
