/** Ties each use of a name to its definition. */
import {
  errorAt,
  insertion,
  MOST_DIAGNOSTICS,
  replacement,
  type Diagnostic,
  type Fix,
} from "../syntax/diagnostic";
import type { Parsed } from "../syntax/parse";
import { lineBreakOf, type Language } from "../syntax/source";
import { NO_BOUND } from "../syntax/syntax-errors";
import {
  allItems,
  subtermsOf,
  termsIn,
  type Declaration,
  type Fold,
  type Item,
  type Let,
  type Name,
  type Term,
} from "../syntax/tree";
import { canonicalWord, DISTRIBUTIONS, FOLDS, FUNCTIONS, QUANTITIES, signatureText } from "./builtins";
import { FOREIGN_FUNCTIONS, USE_QUANTITY } from "./foreign-functions";
import { claimOf } from "./query-shape";
import { unknownWord } from "../syntax/spelling";

export interface Definition {
  readonly name: Name;
  /** What introduces it. */
  readonly node: Declaration | Let | Fold;
  readonly uses: Name[];
}

export interface Names {
  readonly definitions: Definition[];
  /** For each name that defines or uses something. */
  readonly meanings: Map<Name, Definition>;
  /** The variables and the `let`s. */
  readonly scope: Map<string, Definition>;
}

interface Resolution extends Names {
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
  const declared = new Set(source.items.flatMap(namesDefinedBy).map(({ text }) => text));
  const names: Names = {
    definitions: [],
    meanings: new Map(),
    scope: new Map(outer?.scope),
  };
  const hasVariablePi =
    outer?.scope.get("pi")?.node.kind === "var" ||
    source.items.some(
      (item) => item.kind === "var" && namesDefinedBy(item).some(({ text }) => text === "pi"),
    );
  const resolution = { ...names, source, diagnostics, declared, missing: new Set<string>(), hasVariablePi };
  for (const item of items) {
    if (item.kind === "query") continue;
    for (const term of termsIn(item)) resolve(term, resolution);
    if (item.kind !== "var" && item.kind !== "let") continue;
    for (const name of namesDefinedBy(item)) declare(name, item, resolution);
  }
  for (const item of items) {
    if (item.kind !== "query") continue;
    const methods = item.options.filter(({ name }) => name.text === "method").map(({ value }) => value);
    const quantity = claimOf(item)?.quantity;
    const terms = termsIn(item).flatMap((term) =>
      quantity && term === item.operands[0] && term.kind === "chain" ? term.operands : [term],
    );
    for (const term of terms) {
      if (!methods.includes(term) && !(term === quantity && term.kind === "name")) resolve(term, resolution);
    }
  }
  return names;
}

function namesDefinedBy(item: Item): Name[] {
  if (item.kind === "let") return [item.name];
  return item.kind === "var" ? item.declarators.map(({ name }) => name) : [];
}

function declare(name: Name, node: Declaration | Let, resolution: Resolution): void {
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

function undeclared(name: Name, { scope, declared, missing, source }: Resolution): Diagnostic {
  const { text } = name;
  if (declared.has(text)) return errorAt(name, "undeclared", `\`${text}\` is used before it is declared.`);
  if (text === "ert") return errorAt(name, "misplaced", "`ert` stands alone on one side of a query.");
  if (/^(inf|infinity|oo)$/i.test(text))
    return errorAt(name, "undeclared", `There is no infinite number. ${NO_BOUND}`);
  const signature = FUNCTIONS.get(canonicalWord(text));
  const letters = [...text];
  const isProduct = letters.length > 1 && letters.length < 10 && letters.every((letter) => scope.has(letter));
  const meant = isProduct ? letters.join(" * ") : text === "e" ? "exp(1)" : undefined;
  const fixes = [declarationOf(text, source)];
  const message = `\`${text}\` is not declared.`;
  if (signature)
    return errorAt(
      name,
      "undeclared",
      `${message} Write the function as \`${signatureText(text, signature)}\`.`,
      fixes,
    );
  if (meant)
    return errorAt(name, "undeclared", `${message} Did you mean \`${meant}\`?`, [
      replacement(name, meant),
      ...fixes,
    ]);
  const misspelt = unknownWord(name, [...scope.keys(), "true", "false"], "undeclared", message, fixes);
  if (misspelt.message !== message) return misspelt;
  missing.add(text);
  const advice = `Declare it, as in \`${declarationText(text, source.language)}\`, or define it with \`let\`.`;
  return errorAt(name, "undeclared", `${message} ${advice}`, fixes);
}

/** Adds a declaration to those that open the file. */
function declarationOf(name: string, { items, language, text }: Parsed): Fix {
  const line = declarationText(name, language) + lineBreakOf(text);
  return insertion(items[0]?.start ?? 0, line, `Declare ${name}`);
}

function declarationText(name: string, language: Language): string {
  return { pint: `var ${name}: real;`, prob: `var ${name}: int;`, pgcl: `nat ${name};` }[language];
}

function checkCallee(callee: Name, resolution: Resolution): void {
  const { scope, diagnostics } = resolution;
  const word = canonicalWord(callee.text);
  const tables = [FUNCTIONS, FOLDS, DISTRIBUTIONS, QUANTITIES];
  if (tables.some((table) => table.has(word)) || diagnostics.length >= MOST_DIAGNOSTICS) return;
  if (scope.has(callee.text) || word === "pi") {
    resolveUse(callee, resolution);
    const message = `\`${callee.text}\` is not a function. To multiply, write \`*\`.`;
    diagnostics.push(errorAt(callee, "missing-operator", message, [insertion(callee.end, " * ")]));
    return;
  }
  const known = tables.flatMap((table) => [...table.keys()]);
  const message = `There is no function or distribution \`${callee.text}\`.`;
  const advice = FOREIGN_FUNCTIONS.get(callee.text);
  diagnostics.push(
    advice
      ? errorAt(callee, "undeclared", `${message} ${advice}`)
      : unknownWord(callee, known, "undeclared", message),
  );
}
