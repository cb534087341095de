/** Hovers on names, options and built-in words. */
import { MarkupKind, type Hover } from "vscode-languageserver";
import { print } from "../../algebra/print";
import { isCondition } from "../../algebra/traverse";
import { LOOP_KINDS } from "../../language/forms/loops";
import { codeBlock } from "../../report/markdown";
import { KEYWORDS } from "../../language/forms/table";
import {
  canonicalWord,
  QUERY_NAMES,
  signatureOf,
  signatureText,
  TYPES,
} from "../../language/semantics/builtins";
import { formulaOf } from "../../language/semantics/interpolation-query";
import type { Definition } from "../../language/semantics/names";
import { defaultOptions, optionRules } from "../../language/semantics/options";
import { touches, type Span } from "../../language/syntax/source";
import { Identifier, OpenParenthesis, spanOf, tokenIndexAt } from "../../language/syntax/tokens";
import { allItems, assignedNames, type Item, type Option } from "../../language/syntax/tree";
import { rangeOf, type Document } from "../documents";
import { declarationOf, roleOf, summaryOf } from "./definitions";
import { describeFormula } from "./formula-hover";
import { occurrenceAt } from "./navigation";

const LONGEST_DECLARATION = 400;
/** A larger `let` takes too long to print or to enclose in a box while the pointer waits. */
const LARGEST_DESCRIBED = 20_000;

interface Explanation {
  readonly span: Span;
  readonly code: string;
  readonly paragraphs: readonly string[];
}

export function languageHover(document: Document, offset: number): Hover | undefined {
  const found = onName(document, offset) ?? onOption(document, offset) ?? onBuiltin(document, offset);
  if (!found) return undefined;
  const value = [codeBlock(found.code, document.text.languageId), ...found.paragraphs].join("\n\n");
  return { range: rangeOf(document, found.span), contents: { kind: MarkupKind.Markdown, value } };
}

function onName(document: Document, offset: number): Explanation | undefined {
  const occurrence = occurrenceAt(document, offset);
  if (!occurrence) return undefined;
  const { name, definition } = occurrence;
  const paragraphs =
    definition.node.kind === "var"
      ? describeVariable(document, definition)
      : describeLet(document, definition);
  return { span: name, code: declarationOf(document, definition, LONGEST_DECLARATION), paragraphs };
}

function describeVariable({ language, analysis }: Document, definition: Definition): string[] {
  const { name, node } = definition;
  if (node.kind !== "var" || !node.type) return [];
  if (language === "pint") {
    return [
      node.range
        ? "Its range is part of each formula that mentions it."
        : "It has no range: only the formulas bound it.",
    ];
  }
  const meaning = TYPES.get(canonicalWord(node.type.text));
  const { items } = analysis.source;
  const { meanings, scope } = analysis.environment.names;
  const assigns = (where: readonly Item[]): boolean =>
    assignedNames(where).some((target) => meanings.get(target) === definition);
  const loops = allItems(items).filter(({ kind }) => LOOP_KINDS.includes(kind));
  const change =
    scope.get(name.text) !== definition
      ? "It is local to its block."
      : assigns(loops)
        ? `${loops.length > 1 ? "A" : "The"} loop changes it.`
        : assigns(items.filter(({ kind }) => kind === "proc"))
          ? "A procedure changes it."
          : assigns(items)
            ? "The program assigns it, but no loop does."
            : "The program never changes it.";
  return [
    [meaning && `It is ${meaning}.`, node.range && "The range restricts its initial value only.", change]
      .filter(Boolean)
      .join(" "),
  ];
}

function describeLet(document: Document, definition: Definition): string[] {
  const { environment } = document.analysis;
  if (definition.node.kind === "query") return ["It stands for any number of iterations."];
  const binding =
    roleOf(definition, environment) === "index" ? undefined : environment.bindings.get(definition);
  if (binding?.kind !== "value" || !binding.extent || binding.extent.size > LARGEST_DESCRIBED) return [];
  const { value, extent } = binding;
  if (isCondition(value) && document.language === "pint") {
    return describeFormula(formulaOf(definition.name.text, value, extent, environment));
  }
  const text = print(value);
  const isNews = extent.included.size > 0 && text !== summaryOf(document, definition);
  return isNews && text.length <= LONGEST_DECLARATION
    ? ["Written out:", codeBlock(text, document.text.languageId)]
    : [];
}

function onOption({ language, analysis }: Document, offset: number): Explanation | undefined {
  const options = analysis.source.items.flatMap((item): readonly Option[] =>
    item.kind === "query" ? item.options : [],
  );
  const option = options.find(({ name, value }) => name.start <= offset && offset <= value.end);
  const rule = option && optionRules(language).get(canonicalWord(option.name.text));
  if (!rule) return undefined;
  const { name, value } = option;
  if (touches(name, offset)) {
    const fallback = new Map(Object.entries(defaultOptions(language))).get(rule.field) as unknown;
    const choices = [...(rule.words ?? [])].map(([word, meaning]) => `- \`${word}\`: ${meaning}`).join("\n");
    const sentence =
      typeof fallback === "number" || typeof fallback === "string" ? ` The default is \`${fallback}\`.` : "";
    return {
      span: name,
      code: name.text,
      paragraphs: [rule.description + sentence, choices].filter(Boolean),
    };
  }
  const meaning = value.kind === "name" && touches(value, offset) && rule.words?.get(value.text);
  return meaning ? { span: value, code: `${name.text} = ${value.text}`, paragraphs: [meaning] } : undefined;
}

function onBuiltin({ analysis: { source } }: Document, offset: number): Explanation | undefined {
  const index = tokenIndexAt(source.tokens, offset);
  const token = source.tokens[index];
  if (token?.tokenType !== Identifier || token.startOffset > offset) return undefined;
  const [span, word] = [spanOf(token), token.image];
  const type = TYPES.get(canonicalWord(word));
  if (type) return { span, code: word, paragraphs: [`A variable of this type is ${type}.`] };
  const signature = signatureOf(word);
  const isCalled =
    source.tokens[index + 1]?.tokenType === OpenParenthesis || signature?.parameters.length === 0;
  if (signature && isCalled)
    return { span, code: signatureText(word, signature), paragraphs: [signature.description] };
  const meaning =
    (source.language === "pint" ? undefined : QUERY_NAMES.get(canonicalWord(word))) ?? KEYWORDS.get(word);
  return meaning ? { span, code: word, paragraphs: [meaning] } : undefined;
}
