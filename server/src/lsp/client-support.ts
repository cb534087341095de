/** Fits answers to what a client has said that it supports. */
import {
  MarkupKind,
  type CodeAction,
  type CodeActionContext,
  type ClientCapabilities,
  type Command,
  type DocumentSymbol,
  type Hover,
  type MarkupContent,
  type SignatureHelp,
  type SymbolInformation,
} from "vscode-languageserver";
import { RULE, withoutMarkdown } from "../report/markdown";

/** Joins Markdown hovers, over the range of the first. */
export function hoverFor(
  { textDocument }: ClientCapabilities,
  candidates: readonly (Hover | undefined)[],
): Hover | undefined {
  const hovers = candidates.filter((hover) => hover !== undefined);
  if (!hovers[0]) return undefined;
  const value = hovers.map(({ contents }) => (contents as MarkupContent).value).join(RULE);
  const contents = textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown)
    ? { kind: MarkupKind.Markdown, value }
    : { kind: MarkupKind.PlainText, value: withoutMarkdown(value) };
  return { range: hovers[0].range, contents };
}

export function codeActionsFor(
  { textDocument }: ClientCapabilities,
  { only }: CodeActionContext,
  actions: readonly CodeAction[],
): (CodeAction | Command)[] {
  const wanted = actions.filter(
    ({ kind }) => !only || only.some((base) => base === "" || `${kind}.`.startsWith(`${base}.`)),
  );
  return textDocument?.codeAction?.codeActionLiteralSupport
    ? wanted
    : wanted.flatMap(({ command }) => command ?? []);
}

export function symbolsFor(
  { textDocument }: ClientCapabilities,
  uri: string,
  symbols: DocumentSymbol[],
): DocumentSymbol[] | SymbolInformation[] {
  const flat = (level: readonly DocumentSymbol[], containerName?: string): SymbolInformation[] =>
    level.flatMap(({ name, kind, range, children = [] }) => [
      { name, kind, location: { uri, range }, containerName },
      ...flat(children, name),
    ]);
  return textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport ? symbols : flat(symbols);
}

export function signatureHelpFor(
  { textDocument }: ClientCapabilities,
  help: SignatureHelp | undefined,
): SignatureHelp | undefined {
  const support = textDocument?.signatureHelp?.signatureInformation?.parameterInformation;
  if (!help || support?.labelOffsetSupport) return help;
  const signatures = help.signatures.map((signature) => ({
    ...signature,
    parameters: signature.parameters?.map(({ label }) => ({
      label: typeof label === "string" ? label : signature.label.slice(...label),
    })),
  }));
  return { ...help, signatures };
}
