/** Connects the requests that need only a file's text to their features. */
import {
  CompletionTriggerKind,
  type CompletionParams,
  type Connection,
  type ServerCapabilities,
  type TextDocumentPositionParams,
} from "vscode-languageserver";
import { signatureHelpFor, symbolsFor } from "../client-support";
import type { Document, Documents } from "../documents";
import type { Client } from "../publisher";
import { completions } from "./completion";
import { foldingRanges } from "./folding";
import { formattingEdits } from "./formatting";
import { definition, highlights, references } from "./navigation";
import { prepareRename, rename } from "./rename";
import { semanticTokens, TOKEN_LEGEND } from "./semantic-tokens";
import { signatureHelp } from "./signature-help";
import { documentSymbols } from "./symbols";

/** Hovers and code actions also show results, so the server answers those, with hover.ts and quick-fixes.ts. */
export function registerLanguageFeatures(
  connection: Connection,
  documents: Documents,
  client: Client,
): ServerCapabilities {
  const inDocument =
    <Params extends { textDocument: { uri: string } }, Answer>(
      feature: (document: Document, params: Params) => Answer,
    ) =>
    (params: Params): Answer | undefined => {
      const document = documents.get(params.textDocument.uri);
      return document && feature(document, params);
    };
  const atCursor = <Params extends TextDocumentPositionParams, Answer>(
    feature: (document: Document, offset: number, params: Params) => Answer,
  ): ((params: Params) => Answer | undefined) =>
    inDocument((document, params: Params) =>
      feature(document, document.text.offsetAt(params.position), params),
    );

  const offersSnippets =
    client.capabilities.textDocument?.completion?.completionItem?.snippetSupport === true;
  connection.onCompletion(
    atCursor((document, offset, { context }: CompletionParams) => {
      const isUnasked = context?.triggerKind === CompletionTriggerKind.TriggerCharacter;
      const items = completions(document, offset, {
        offersSnippets,
        canSuggest: client.isPinvarClient,
        isUnasked,
      });
      // An empty list that counted as complete would also hide the words for the next letters.
      return isUnasked && items.length === 0 ? { isIncomplete: true, items } : items;
    }),
  );
  connection.onSignatureHelp(
    atCursor((document, offset) => signatureHelpFor(client.capabilities, signatureHelp(document, offset))),
  );
  connection.onDefinition(atCursor(definition));
  connection.onReferences(
    atCursor((document, offset, { context }) => references(document, offset, context.includeDeclaration)),
  );
  connection.onDocumentHighlight(atCursor(highlights));
  connection.onPrepareRename(atCursor(prepareRename));
  connection.onRenameRequest(atCursor((document, offset, { newName }) => rename(document, offset, newName)));
  connection.onDocumentSymbol(
    inDocument((document) => symbolsFor(client.capabilities, document.text.uri, documentSymbols(document))),
  );
  connection.onFoldingRanges(inDocument(foldingRanges));
  connection.onDocumentFormatting(inDocument(formattingEdits));
  connection.languages.semanticTokens.on((params) => inDocument(semanticTokens)(params) ?? { data: [] });

  return {
    completionProvider: { triggerCharacters: ["~", " ", "="] },
    signatureHelpProvider: { triggerCharacters: ["(", ","] },
    definitionProvider: true,
    referencesProvider: true,
    documentHighlightProvider: true,
    renameProvider: client.capabilities.textDocument?.rename?.prepareSupport
      ? { prepareProvider: true }
      : true,
    documentSymbolProvider: true,
    foldingRangeProvider: true,
    documentFormattingProvider: true,
    semanticTokensProvider: { legend: TOKEN_LEGEND, full: true },
  };
}
