/** Explains a name that is not declared. It may be misspelt, or be several factors written as one word. */
import {
  alternatives,
  errorAt,
  insertion,
  replacement,
  type Diagnostic,
  type Fix,
} from "../syntax/diagnostic";
import { productFixes } from "../syntax/factors";
import type { Parsed } from "../syntax/parse";
import { touches } from "../syntax/source";
import { nearestWord } from "../syntax/spelling";
import { NO_BOUND } from "../syntax/syntax-errors";
import { tokenIndexAt } from "../syntax/tokens";
import type { Name } from "../syntax/tree";
import { canonicalWord, DISTRIBUTIONS, FOLDS, FUNCTIONS, QUANTITIES, signatureText } from "./builtins";
import { FOREIGN_FUNCTIONS } from "./foreign-functions";
import { declarationsFor } from "./inferred-declarations";
import type { Resolution } from "./names";

const LONGEST_PRODUCT = 24;
const MOST_READINGS = 4;

export function undeclared(name: Name, resolution: Resolution): Diagnostic {
  const { scope, declared, missing, source } = resolution;
  const { text } = name;
  if (declared.has(text)) return outOfScope(name, resolution);
  if (text === "ert") return errorAt(name, "misplaced", "`ert` stands in a query only.");
  if (/^(inf|infinity|oo|∞)$/i.test(text))
    return errorAt(name, "undeclared", `No variable is infinite. ${NO_BOUND}`);
  const declarations = declarationsFor(text, resolution);
  const explain = (advice: string, fixes: Fix[] = []): Diagnostic =>
    errorAt(name, "undeclared", `\`${text}\` is not declared. ${advice}`, [...fixes, ...declarations.fixes]);
  const signature = FUNCTIONS.get(canonicalWord(text));
  if (signature) return explain(`Write the function as \`${signatureText(text, signature)}\`.`);
  const meant =
    text === "e" ? ["exp(1)"] : readingsOf(text, [...scope.keys(), "true", "false"], resolution, false);
  if (meant.length > 0) return explain(`Did you mean ${alternatives(meant)}?`, fixesFor(name, meant, source));
  missing.add(text);
  return explain(`Declare it, as in \`${declarations.text}\`, or define it with \`let\`.`);
}

export function unknownCallee(callee: Name, resolution: Resolution): Diagnostic {
  const { scope, source } = resolution;
  const { text } = callee;
  if (scope.has(text) || canonicalWord(text) === "pi") {
    const fixes = productFixes(
      source,
      tokenIndexAt(source.tokens, callee.start),
      insertion(callee.end, " * "),
    );
    return errorAt(
      callee,
      "missing-operator",
      `\`${text}\` is not a function. To multiply, write \`*\`.`,
      fixes,
    );
  }
  if (resolution.declared.has(text)) return outOfScope(callee, resolution);
  const known = [FUNCTIONS, FOLDS, DISTRIBUTIONS, QUANTITIES].flatMap((table) => [...table.keys()]);
  for (const [name, definition] of scope)
    if (definition.node.kind === "proc" || definition.node.kind === "let") known.push(name);
  const meant = FOREIGN_FUNCTIONS.has(text) ? [] : readingsOf(text, known, resolution, true);
  const advice =
    meant.length > 0 ? `Did you mean ${alternatives(meant)}?` : (FOREIGN_FUNCTIONS.get(text) ?? "");
  const message = `There is no function or distribution \`${text}\`. ${advice}`.trim();
  return errorAt(callee, "undeclared", message, fixesFor(callee, meant, source));
}

function outOfScope(name: Name, { declared, source }: Resolution): Diagnostic {
  const owner = declared.get(name.text)!;
  const isOwn = owner.declares.some(({ text }) => text === name.text);
  if (isOwn && owner.kind !== "var" && touches(owner, name.start))
    return errorAt(
      name,
      "unsupported",
      `\`${name.text}\` uses itself, and recursion is not supported. Write it as a loop.`,
    );
  if (isOwn && source.items.includes(owner)) {
    const advice = owner.kind === "proc" ? " Move it up: procedures cannot call each other in a cycle." : "";
    return errorAt(name, "undeclared", `\`${name.text}\` is used before it is declared.${advice}`);
  }
  const message = `\`${name.text}\` is local, and not known here. To keep its value, declare a variable at the top level.`;
  return errorAt(name, "undeclared", message);
}

function readingsOf(
  word: string,
  known: readonly string[],
  { scope }: Resolution,
  isCallee: boolean,
): string[] {
  const isFactor = (part: string): boolean => scope.has(part) || canonicalWord(part) === "pi";
  const products = word.length > LONGEST_PRODUCT ? [] : productsOf(word, isFactor, isCallee);
  // In `zcos(x)`, z is a factor and no slip for the a of `acos`.
  if (isCallee && known.some((other) => other.length > 2 && word.endsWith(other))) return products;
  const nearest = nearestWord(
    word,
    known.filter((other) => keepsFactors(word, other, isFactor)),
  );
  return [...(nearest ? [nearest] : []), ...products];
}

/** The ways to read a word as declared names and functions of them, with `*` between. */
function productsOf(word: string, isFactor: (part: string) => boolean, isCallee: boolean): string[] {
  // Those of each suffix, from the shortest on.
  const readings: string[][] = [];
  for (let start = word.length - 1; start >= 0; start--) {
    const found: string[] = [];
    for (let end = word.length; end > start; end--) {
      const [part, rests = []] = [word.slice(start, end), readings[end]];
      const isFunction = FUNCTIONS.get(canonicalWord(part))?.parameters.length === 1;
      if (end === word.length && (isFactor(part) || (isCallee && isFunction))) found.push(part);
      if (isFactor(part)) found.push(...rests.map((rest) => `${part} * ${rest}`));
      if (isFunction && !isCallee) found.push(...rests.flatMap((rest) => applied(part, rest)));
    }
    readings[start] = found.slice(0, MOST_READINGS);
  }
  return readings[0]!;
}

/** `sinxy` is sin(x * y) or sin(x) * y. */
function applied(name: string, product: string): string[] {
  return [...new Set([`${name}(${product})`, product.replace(/^\S+/, (first) => `${name}(${first})`)])];
}

/** Whether a word can be a slip for another, rather than that other times a factor, or a sibling such as x₂ of x₁. */
function keepsFactors(word: string, other: string, isFactor: (part: string) => boolean): boolean {
  if (Math.abs(word.length - other.length) > 2) return false;
  const [own, theirs] = [word, other].map((text) =>
    text.normalize("NFKC").toLowerCase().replaceAll("_", ""),
  ) as [string, string];
  if (own === theirs) return true;
  if (theirs.length <= 2 || own.replace(/\D/g, "") !== theirs.replace(/\D/g, "")) return false;
  if (own.startsWith(theirs) || own.endsWith(theirs)) return false;
  const parts = [...word].flatMap((letter, index, letters) => [letter, letter + (letters[index + 1] ?? "")]);
  return (
    other.length > word.length ||
    !parts.some((part) => isFactor(part) && !other.includes(part) && !isAnagram(own, theirs))
  );
}

function isAnagram(word: string, other: string): boolean {
  return [...word].sort().join() === [...other].sort().join();
}

function fixesFor(name: Name, readings: readonly string[], source: Parsed): Fix[] {
  return readings.flatMap((reading) => {
    const fix = replacement(name, reading);
    return reading.includes("*") ? productFixes(source, tokenIndexAt(source.tokens, name.start), fix) : [fix];
  });
}
