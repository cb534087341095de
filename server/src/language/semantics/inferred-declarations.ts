/** Quick fixes that declare unknown names, each with the type that its uses suggest. */
import { entryOf } from "../../algebra/collections";
import type { VariableType } from "../../core/variables";
import { insertion, type Fix } from "../syntax/diagnostic";
import { lineBreakOf } from "../syntax/source";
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

const inferred = new WeakMap<Resolution, Map<string, VariableType>>();

/** The declaration of an unknown name, and fixes that add it, or those of all unknown names, to the top of the file. */
export function declarationsFor(name: string, resolution: Resolution): { text: string; fixes: Fix[] } {
  const { language, text, items } = resolution.source;
  const types = entryOf(inferred, resolution, () => {
    const suspects = allItems(items).filter(({ terms }) =>
      terms.some((term) => hasUnknown(term, resolution)),
    );
    return typesOf(unknownNames(suspects, resolution), suspects, resolution);
  });
  const line = (type: VariableType, names: readonly string[]): string =>
    language === "pgcl" ? `${type} ${names.join(", ")};` : `var ${names.join(", ")}: ${type};`;
  const fix = (lines: readonly string[], title: string): Fix =>
    insertion(items[0]?.start ?? 0, lines.map((own) => own + lineBreakOf(text)).join(""), title);
  const own = line(types.get(name) ?? "real", [name]);
  const groups = new Map<VariableType, string[]>();
  for (const [other, type] of types) entryOf(groups, type, () => []).push(other);
  const all = fix(
    [...groups].map(([type, names]) => line(type, names)),
    `Declare all ${types.size} unknown names`,
  );
  return { text: own, fixes: [fix([own], `Declare ${name}`), ...(types.size > 1 ? [all] : [])] };
}

function hasUnknown(term: Term, resolution: Resolution): boolean {
  if (term.kind === "name") return !resolution.declared.has(term.text);
  return subtermsOf(term).some((inner) => hasUnknown(inner, resolution));
}

function unknownNames(items: readonly Item[], { declared, scope }: Resolution): Set<string> {
  const unknown = new Set<string>();
  for (const item of items) {
    const isQuery = item.kind === "query";
    const terms = allTerms(
      isQuery ? [...item.operands, ...(item.separates ?? []), ...item.conditions] : item.terms,
    );
    const bound = new Set(terms.map((term) => term.kind === "fold" && term.index.text));
    for (const term of isQuery && item.after ? allTerms([item.after]) : [])
      bound.add(term.kind === "name" && term.text);
    for (const term of terms) {
      if (term.kind !== "name" || declared.has(term.text) || scope.has(term.text) || bound.has(term.text))
        continue;
      const word = canonicalWord(term.text);
      if (word !== "pi" && !(isQuery && QUERY_NAMES.has(word))) unknown.add(term.text);
    }
  }
  return unknown;
}

function typesOf(
  names: ReadonlySet<string>,
  items: readonly Item[],
  { source, declared }: Resolution,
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
      const node = declared.get(term.text);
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
