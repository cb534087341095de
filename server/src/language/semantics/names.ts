/** Ties each use of a name to its definition. */
import { errorAt, MOST_DIAGNOSTICS, type Diagnostic } from "../syntax/diagnostic";
import type { Parsed } from "../syntax/parse";
import { allItems, subtermsOf, type Fold, type Item, type Name, type Term } from "../syntax/tree";
import { canonicalWord, isBuiltinCallee, QUANTITIES } from "./builtins";
import { FOREIGN_FUNCTIONS, USE_QUANTITY } from "./foreign-functions";
import { claimOf } from "./query-shape";
import { undeclared, unknownCallee } from "./unknown-names";

export interface Definition {
  readonly name: Name;
  /** What introduces it. */
  readonly node: Item | Fold;
  readonly uses: Name[];
}

export interface Names {
  readonly definitions: Definition[];
  /** For each name that defines or uses something. */
  readonly meanings: Map<Name, Definition>;
  /** The variables and the `let`s. */
  readonly scope: Map<string, Definition>;
}

export interface Resolution extends Names {
  readonly source: Parsed;
  readonly diagnostics: Diagnostic[];
  /** Every name that the file declares. */
  readonly declared: ReadonlySet<string>;
  /** The names that have been reported as lacking a declaration, which once is enough. */
  readonly missing: Set<string>;
  /** Terms are known by their text, so such a file cannot have the constant too. */
  readonly hasVariablePi: boolean;
}

/** A name is known from its definition on, and in every query. `outer` holds those of the file, for a query apart from it. */
export function resolveNames(source: Parsed, diagnostics: Diagnostic[], outer?: Names): Names {
  const items = allItems(source.items);
  const declared = new Set(source.items.flatMap(({ declares }) => declares).map(({ text }) => text));
  const names: Names = {
    definitions: [],
    meanings: new Map(),
    scope: new Map(outer?.scope),
  };
  const hasVariablePi =
    outer?.scope.get("pi")?.node.kind === "var" ||
    source.items.some((item) => item.kind === "var" && item.declares.some(({ text }) => text === "pi"));
  const resolution = { ...names, source, diagnostics, declared, missing: new Set<string>(), hasVariablePi };
  for (const item of items) {
    if (item.kind === "query") continue;
    for (const term of item.terms) resolve(term, resolution);
    for (const name of item.declares) declare(name, item, resolution);
  }
  for (const item of items) {
    if (item.kind !== "query") continue;
    const methods = item.options.filter(({ name }) => name.text === "method").map(({ value }) => value);
    const quantity = claimOf(item)?.quantity;
    const terms = item.terms.flatMap((term) =>
      quantity && term === item.operands[0] && term.kind === "chain" ? term.operands : [term],
    );
    for (const term of terms) {
      if (!methods.includes(term) && !(term === quantity && term.kind === "name")) resolve(term, resolution);
    }
  }
  return names;
}

function declare(name: Name, node: Item, resolution: Resolution): void {
  const definition = define(name, node, resolution);
  if (!resolution.scope.has(name.text)) resolution.scope.set(name.text, definition);
  else resolution.diagnostics.push(errorAt(name, "redeclared", `\`${name.text}\` is already declared.`));
}

function define(name: Name, node: Definition["node"], { definitions, meanings }: Names): Definition {
  const definition = { name, node, uses: [] };
  definitions.push(definition);
  meanings.set(name, definition);
  return definition;
}

function resolve(term: Term, resolution: Resolution): void {
  if (term.kind === "name") return resolveUse(term, resolution);
  if (term.kind === "number") return;
  if (term.kind === "element" && isBracketedQuantity(term.array, resolution)) {
    resolution.diagnostics.push(errorAt(term.array, "undeclared", USE_QUANTITY));
    return resolve(term.index, resolution);
  }
  if (term.kind !== "fold") {
    if (term.kind === "call") checkCallee(term.callee, resolution);
    for (const subterm of subtermsOf(term)) resolve(subterm, resolution);
    return;
  }
  const { scope } = resolution;
  const shadowed = scope.get(term.index.text);
  resolve(term.range.low, resolution);
  resolve(term.range.high, resolution);
  scope.set(term.index.text, define(term.index, term, resolution));
  resolve(term.body, resolution);
  if (shadowed) scope.set(term.index.text, shadowed);
  else scope.delete(term.index.text);
}

/** As in `E[x]` and `Pr[x > 0]`. */
function isBracketedQuantity({ text }: Name, { scope, source }: Resolution): boolean {
  const isQuantity = QUANTITIES.has(text) || FOREIGN_FUNCTIONS.get(text) === USE_QUANTITY;
  return isQuantity && source.language !== "pint" && !scope.has(text);
}

function resolveUse(name: Name, resolution: Resolution): void {
  const definition = resolution.scope.get(name.text);
  if (definition) {
    definition.uses.push(name);
    resolution.meanings.set(name, definition);
  } else if (resolution.diagnostics.length >= MOST_DIAGNOSTICS) {
    return;
  } else if (canonicalWord(name.text) !== "pi") {
    if (!resolution.missing.has(name.text)) resolution.diagnostics.push(undeclared(name, resolution));
  } else if (resolution.hasVariablePi) {
    const message = "The constant π and the variable `pi` would be written alike. Rename the variable.";
    resolution.diagnostics.push(errorAt(name, "redeclared", message));
  }
}

function checkCallee(callee: Name, resolution: Resolution): void {
  const { scope, diagnostics } = resolution;
  if (isBuiltinCallee(callee.text) || diagnostics.length >= MOST_DIAGNOSTICS) return;
  if (scope.has(callee.text)) resolveUse(callee, resolution);
  diagnostics.push(unknownCallee(callee, resolution));
}
