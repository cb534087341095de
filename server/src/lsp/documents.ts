/** The open documents, each analysed at most once per version. */
import { TextDocuments, type Connection, type Range } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { analyse, type Analysis, type AnalysisOptions } from "../language/semantics/analyse";
import { LANGUAGES, type Language, type Span } from "../language/syntax/source";
import { queriesOf, type EditorQuery } from "./implied-queries";

export interface Document {
  readonly text: TextDocument;
  readonly language: Language;
  readonly analysis: Analysis;
  /** Those of the analysis, and the implied ones. */
  readonly queries: readonly EditorQuery[];
}

export class Documents {
  readonly texts = new TextDocuments(TextDocument);
  private readonly analysed = new Map<string, Document>();

  private defaults: AnalysisOptions["defaults"];

  constructor(connection: Connection) {
    this.texts.onDidChangeContent(({ document }) => this.analysed.delete(document.uri));
    this.texts.onDidClose(({ document }) => this.analysed.delete(document.uri));
    this.texts.listen(connection);
  }

  /** For the queries that do not set these options themselves. */
  setDefaults(defaults: AnalysisOptions["defaults"]): void {
    this.defaults = defaults;
    this.analysed.clear();
  }

  get(uri: string): Document | undefined {
    const known = this.analysed.get(uri);
    const live = this.texts.get(uri);
    if (known || !live) return known;
    // The live text changes in place, and the spans of an analysis fit one version only.
    const document = this.read(TextDocument.create(uri, live.languageId, live.version, live.getText()));
    this.analysed.set(uri, document);
    return document;
  }

  /** Of any text, open or not. */
  read(text: TextDocument): Document {
    const language = languageOf(text);
    const options = { defaults: this.defaults };
    const analysis = analyse(text.getText(), language, options);
    return { text, language, analysis, queries: queriesOf(analysis, options) };
  }
}

export function rangeOf({ text }: Document, { start, end }: Span): Range {
  return { start: text.positionAt(start), end: text.positionAt(end) };
}

export function hasErrors({ analysis }: Document): boolean {
  return analysis.diagnostics.some(({ severity }) => severity === "error");
}

/** An untitled file has only a language id, and other editors choose their own ids. */
export function languageOf({ languageId, uri }: Pick<TextDocument, "languageId" | "uri">): Language {
  return (
    LANGUAGES.find((language) => languageId.endsWith(language)) ??
    LANGUAGES.find((language) => uri.toLowerCase().endsWith(`.${language}`)) ??
    "prob"
  );
}
