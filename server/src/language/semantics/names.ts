/** Ties each use of a name to its definition. */
import { annotationsOf } from "../forms/annotations";
import { errorAt, MOST_DIAGNOSTICS, type Diagnostic } from "../syntax/diagnostic";
import type { Parsed } from "../syntax/parse";
import {
  allItems,
  allTerms,
  subtermsOf,
  type Fold,
  type Item,
  type Name,
  type QueryNode,
  type Term,
} from "../syntax/tree";
import { canonicalWord, isBuiltinCallee, QUERY_NAMES } from "./builtins";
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
  /** What the top level declares. */
  readonly scope: Map<string, Definition>;
}

export interface Resolution extends Names {
  readonly source: Parsed;
  readonly diagnostics: Diagnostic[];
  /** Every name that the file declares, with the item that does. */
  readonly declared: ReadonlyMap<string, Item>;
  /** The names that have been reported as lacking a declaration, which once is enough. */
  readonly missing: Set<string>;
  /** Terms are known by their text, so such a file cannot have the constant too. */
  readonly hasVariablePi: boolean;
  isInQuery: boolean;
}

const DEEPEST_FORWARD_USE = 100;
const NOTHING_TO_UNDO = (): void => undefined;

/**
 * A name is known from its definition to the end of its block, and if that is the file, in every query. `outer` holds
 * those of the file, for a query apart from it.
 */
export function resolveNames(source: Parsed, diagnostics: Diagnostic[], outer?: Names): Names {
  const { items } = source;
  const declared = new Map<string, Item>();
  for (const item of allItems(items).concat(items)) {
    for (const { text } of item.declares) declared.set(text, item);
    for (const { text } of item.binds) declared.set(text, item);
  }
  const names: Names = { definitions: [], meanings: new Map(outer?.meanings), scope: new Map(outer?.scope) };
  const hasVariablePi = (outer?.scope.get("pi")?.node ?? declared.get("pi"))?.kind === "var";
  const resolution = {
    ...names,
    source,
    diagnostics,
    declared,
    missing: new Set<string>(),
    hasVariablePi,
    isInQuery: false,
  };
  for (const item of inOrderOfUse(source)) resolveItem(item, resolution, true);
  resolution.isInQuery = true;
  for (const item of allItems(items)) if (item.kind === "query") resolveQuery(item, resolution);
  return names;
}

/** A .pgcl file may use a `const` before its definition, which then moves up with what it needs. */
export function inOrderOfUse({ items, language }: Parsed): readonly Item[] {
  if (language !== "pgcl") return items;
  const movable = new Map(
    items.flatMap((item) =>
      item.targets.length > 0 ? [] : item.declares.map(({ text }) => [text, item] as const),
    ),
  );
  const [seen, ordered] = [new Set<Item>(), [] as Item[]];
  const place = (item: Item, depth: number): void => {
    if (seen.has(item) || depth > DEEPEST_FORWARD_USE) return;
    seen.add(item);
    for (const term of item.kind === "query"
      ? []
      : allTerms(allItems([item]).flatMap(({ terms }) => terms))) {
      const needed = term.kind === "name" && movable.get(term.text);
      if (needed && (needed.kind === "let" || depth > 0)) place(needed, depth + 1);
    }
    ordered.push(item);
  };
  for (const item of items) place(item, 0);
  return ordered;
}

export function isCallable({ name, node }: Definition): boolean {
  return (
    (node.kind === "proc" || (node.kind === "let" && node.parameters !== undefined)) && node.name === name
  );
}

/** Gives what takes its names out of scope again. */
function resolveItem(item: Item, resolution: Resolution, isAtTop = false): () => void {
  if (item.kind === "query") return NOTHING_TO_UNDO;
  for (const term of item.terms) if (term.start < item.boundFrom) resolveOwn(term, item, resolution);
  const unbind = introduce(item.binds, item, resolution);
  for (const term of item.terms) if (term.start >= item.boundFrom) resolveOwn(term, item, resolution);
  const endings: (() => void)[] = [];
  for (const part of item.parts) {
    const end = resolveItem(part, resolution);
    if (item.kind !== "block") end();
    else if (end !== NOTHING_TO_UNDO) endings.push(end);
  }
  for (const end of endings.reverse()) end();
  unbind();
  if (isAtTop) for (const name of item.declares) declareAtTop(name, item, resolution);
  return introduce(isAtTop ? [] : item.declares, item, resolution);
}

function resolveOwn(term: Term, item: Item, resolution: Resolution): void {
  if (item.declares.includes(term as Name)) return;
  // A label speaks as a query does.
  const isLabel = annotationsOf(item).some(({ label }) => label === term);
  resolve(term, isLabel ? { ...resolution, isInQuery: true } : resolution);
}

function resolveQuery(query: QueryNode, resolution: Resolution): void {
  const isNew = (term: Term): term is Name =>
    term.kind === "name" &&
    !resolution.scope.has(term.text) &&
    !["pi", "infinity"].includes(canonicalWord(term.text));
  const fresh = new Map(
    allTerms(query.after ? [query.after] : [])
      .filter(isNew)
      .map((name) => [name.text, name]),
  );
  const unbind = introduce([...fresh.values()], query, resolution);
  const words = query.options
    .filter(({ name }) => ["method", "shape"].includes(name.text))
    .map(({ value }) => value);
  // On a side of its own, `ert` is the quantity even if the file has such a variable.
  const quantity = claimOf(query)?.quantity;
  const terms = query.terms.flatMap((term) =>
    quantity && term === query.operands[0] && term.kind === "chain" ? term.operands : [term],
  );
  for (const term of terms)
    if (!words.includes(term) && !(term === quantity && term.kind === "name")) resolve(term, resolution);
  unbind();
}

function declareAtTop(name: Name, node: Item, resolution: Resolution): void {
  const definition = define(name, node, resolution);
  if (!resolution.scope.has(name.text)) resolution.scope.set(name.text, definition);
  else resolution.diagnostics.push(errorAt(name, "redeclared", `\`${name.text}\` is already declared.`));
}

/** Local names, which hide outer ones until the function that this gives is called. */
function introduce(names: readonly Name[], node: Definition["node"], resolution: Resolution): () => void {
  // Most items introduce none, and V8 would optimise `map` for their empty lists and undo that thousands of times.
  if (names.length === 0) return NOTHING_TO_UNDO;
  const { scope, diagnostics } = resolution;
  const hidden = names.map((name) => {
    const outer = scope.get(name.text);
    if (outer?.node === node)
      diagnostics.push(errorAt(name, "redeclared", `\`${name.text}\` is already declared.`));
    scope.set(name.text, define(name, node, resolution));
    return { text: name.text, outer };
  });
  return () => {
    for (const { text, outer } of hidden.toReversed()) {
      if (outer) scope.set(text, outer);
      else scope.delete(text);
    }
  };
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
  if (term.kind !== "fold") {
    if (term.kind === "call") resolveCallee(term.callee, resolution);
    for (const subterm of subtermsOf(term)) resolve(subterm, resolution);
    return;
  }
  resolve(term.range.low, resolution);
  resolve(term.range.high, resolution);
  const unbind = introduce([term.index], term, resolution);
  resolve(term.body, resolution);
  unbind();
}

function resolveUse(name: Name, resolution: Resolution): void {
  const definition = resolution.scope.get(name.text);
  const word = canonicalWord(name.text);
  if (definition) {
    if (definition.name !== name && name.end > name.start) definition.uses.push(name);
    resolution.meanings.set(name, definition);
  } else if (resolution.diagnostics.length >= MOST_DIAGNOSTICS) {
    return;
  } else if (word !== "pi") {
    const isOwnWord = resolution.isInQuery && resolution.source.language !== "pint" && QUERY_NAMES.has(word);
    if (!isOwnWord && !resolution.missing.has(name.text))
      resolution.diagnostics.push(undeclared(name, resolution));
  } else if (resolution.hasVariablePi) {
    const message = "The constant π and the variable `pi` would be written alike. Rename the variable.";
    resolution.diagnostics.push(errorAt(name, "redeclared", message));
  }
}

/** The file's own functions and procedures come before the built-in ones, and those before its variables. */
function resolveCallee(callee: Name, resolution: Resolution): void {
  const { scope, diagnostics } = resolution;
  const definition = scope.get(callee.text);
  if (definition && isCallable(definition)) return resolveUse(callee, resolution);
  if (isBuiltinCallee(callee.text) || diagnostics.length >= MOST_DIAGNOSTICS) return;
  if (definition) resolveUse(callee, resolution);
  diagnostics.push(unknownCallee(callee, resolution));
}
