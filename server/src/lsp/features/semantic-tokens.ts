/** Colours by meaning. A variable called `bound` or `exp` looks like a variable, which no TextMate grammar can tell. */
import { SemanticTokensBuilder, type SemanticTokens, type SemanticTokensLegend } from "vscode-languageserver";
import { isCallable } from "../../language/semantics/names";
import { allItems, allTerms, assignedNames, type Name } from "../../language/syntax/tree";
import type { Document } from "../documents";
import { roleOf } from "./definitions";

const TYPES = ["variable", "parameter", "function", "type", "property", "enumMember"] as const;
const MODIFIERS = ["declaration", "readonly", "modification", "defaultLibrary"] as const;

export const TOKEN_LEGEND: SemanticTokensLegend = { tokenTypes: [...TYPES], tokenModifiers: [...MODIFIERS] };

interface Colour {
  readonly type: (typeof TYPES)[number];
  readonly modifiers: readonly ((typeof MODIFIERS)[number] | false)[];
}

export function semanticTokens(document: Document): SemanticTokens {
  const builder = new SemanticTokensBuilder();
  for (const [name, { type, modifiers }] of [...coloursOf(document)].sort(([a], [b]) => a.start - b.start)) {
    if (name.end === name.start) continue;
    const { line, character } = document.text.positionAt(name.start);
    const bits = MODIFIERS.reduce(
      (sum, modifier, bit) => sum | (Number(modifiers.includes(modifier)) << bit),
      0,
    );
    builder.push(line, character, name.end - name.start, TYPES.indexOf(type), bits);
  }
  return { data: builder.build().data };
}

function coloursOf({ analysis: { source, environment } }: Document): Map<Name, Colour> {
  const colours = new Map<Name, Colour>();
  for (const item of allItems(source.items)) {
    if (item.kind === "var" && item.type)
      colours.set(item.type, { type: "type", modifiers: ["defaultLibrary"] });
    for (const term of allTerms(item.terms)) {
      if ("callee" in term) colours.set(term.callee, { type: "function", modifiers: ["defaultLibrary"] });
    }
    for (const { name, value } of item.kind === "query" ? item.options : []) {
      colours.set(name, { type: "property", modifiers: [] });
      if (name.text === "method" && value.kind === "name")
        colours.set(value, { type: "enumMember", modifiers: [] });
    }
  }
  const assigned = new Set(assignedNames(source.items));
  for (const [name, definition] of environment.names.meanings) {
    colours.set(name, {
      type: isCallable(definition)
        ? "function"
        : roleOf(definition, environment) === "index"
          ? "parameter"
          : "variable",
      modifiers: [
        name === definition.name && "declaration",
        definition.node.kind === "let" && "readonly",
        assigned.has(name) && "modification",
      ],
    });
  }
  return colours;
}
