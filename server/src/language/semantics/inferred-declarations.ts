/** One quick fix that declares every unknown name, each with the type that its uses suggest. */
import { entryOf } from "../../algebra/collections";
import type { VariableType } from "../../core/variables";
import { insertion } from "../syntax/diagnostic";
import { lineBreakOf, type Language } from "../syntax/source";
import { allItems, allTerms, LEVEL, subtermsOf, type Item, type Term } from "../syntax/tree";
import { canonicalWord, QUERY_NAMES } from "./builtins";
import type { Resolution } from "./names";

const INTEGER_VALUED = new Set([
  "bernoulli",
  "uniform_int",
  "binomial",
  "geometric",
  "poisson",
  "floor",
  "ceil",
]);
const OF_THEIR_OPERANDS = new Set(["min", "max", "abs", "choose"]);

/** Adds the fix to each error about an unknown name, if there are several such names. */
export function withDeclarationOfAll(resolution: Resolution): void {
  const { source, diagnostics, meanings, declared } = resolution;
  if (!diagnostics.some(({ code }) => code === "undeclared")) return;
  const items = allItems(source.items);
  const unknown = new Set<string>();
  for (const item of items) {
    for (const term of allTerms(
      item.kind === "query" ? [...item.operands, ...(item.separates ?? []), ...item.conditions] : item.terms,
    )) {
      const isBuiltIn = (word: string): boolean =>
        word === "pi" || (item.kind === "query" && QUERY_NAMES.has(word));
      if (
        term.kind === "name" &&
        !meanings.has(term) &&
        !declared.has(term.text) &&
        !isBuiltIn(canonicalWord(term.text))
      )
        unknown.add(term.text);
    }
  }
  if (unknown.size < 2) return;
  const groups = new Map<VariableType, string[]>();
  for (const [name, type] of typesOf(unknown, items, resolution)) entryOf(groups, type, () => []).push(name);
  const lines = [...groups].map(
    ([type, names]) => declarationText(names.join(", "), source.language, type) + lineBreakOf(source.text),
  );
  const fix = insertion(source.items[0]!.start, lines.join(""), `Declare all ${unknown.size} unknown names`);
  for (const [index, diagnostic] of diagnostics.entries()) {
    if (diagnostic.code === "undeclared" && diagnostic.fixes)
      diagnostics[index] = { ...diagnostic, fixes: [...diagnostic.fixes, fix] };
  }
}

export function declarationText(names: string, language: Language, type?: VariableType): string {
  return language === "pgcl"
    ? `${type ?? "nat"} ${names};`
    : `var ${names}: ${type ?? (language === "pint" ? "real" : "int")};`;
}

function typesOf(
  names: ReadonlySet<string>,
  items: readonly Item[],
  { source, meanings }: Resolution,
): Map<string, VariableType> {
  const { language } = source;
  const types = new Map<string, VariableType>(
    [...names].map((name) => [name, language === "pint" ? "real" : "nat"]),
  );
  if (language === "pint") return types;
  const suggest = (term: Term | undefined, type: VariableType): void => {
    if (term?.kind === "group") suggest(term.inner, type);
    if (term?.kind === "name" && names.has(term.text)) types.set(term.text, type);
  };
  const isReal = (term: Term): boolean => {
    if (term.kind === "call") {
      const word = canonicalWord(term.callee.text);
      return OF_THEIR_OPERANDS.has(word) ? term.operands.some(isReal) : !INTEGER_VALUED.has(word);
    }
    if (term.kind === "name") {
      const node = meanings.get(term)?.node;
      const type = node?.kind === "var" ? node.type?.text : types.get(term.text);
      return type === "real" || type === "prob";
    }
    if (term.kind === "table") return term.rows.some(({ value }) => isReal(value));
    if (term.kind === "number") return !/^\d+$/.test(term.text);
    if (term.kind === "conditional") return term.operands.slice(1).some(isReal);
    if (term.kind === "chain" && term.operators.includes("/")) return true;
    return term.kind !== "list" && subtermsOf(term).some(isReal);
  };
  const assignments = items.flatMap((item) =>
    item.kind === "assign"
      ? item.places.map((place, index) => ({ place, value: item.values[index] ?? place, item }))
      : [],
  );

  for (const item of items) if (item.kind === "choice") suggest(item.probability, "prob");
  const terms = allTerms(items.flatMap((item) => item.terms));
  for (const term of terms) {
    if (
      term.kind === "call" &&
      ["bernoulli", "geometric", "binomial"].includes(canonicalWord(term.callee.text))
    )
      suggest(term.operands.at(-1), "prob");
  }
  if (language === "prob") for (const { place } of assignments) suggest(place, "int");
  // Twice over, for a value that is real through a variable assigned further down.
  for (const { place, value, item } of [...assignments, ...assignments])
    if (item.operator === "/" || isReal(value)) suggest(place, "real");
  for (const { place, value, item } of assignments)
    if (item.operator === ":=" && isTruthValued(value)) suggest(place, "bool");
  for (const item of items) if ("condition" in item) suggest(item.condition, "bool");
  for (const term of terms) {
    if (term.kind === "prefix" && term.operator === "!") suggest(term.operand, "bool");
    if (term.kind === "chain" && term.level < LEVEL.comparison)
      for (const operand of term.operands) suggest(operand, "bool");
    if (term.kind === "conditional" || (term.kind === "call" && canonicalWord(term.callee.text) === "Pr"))
      suggest(term.operands[0], "bool");
  }
  return types;
}

function isTruthValued(term: Term): boolean {
  return (
    term.kind === "truth" ||
    (term.kind === "chain" && term.level <= LEVEL.comparison) ||
    (term.kind === "prefix" && term.operator === "!")
  );
}
