import type { CommonOptions, Problem } from "../core/problem";
import type { Site } from "../core/program";
import type { Diagnostic } from "../syntax/diagnostic";
import type { Language, Span } from "../syntax/source";

export interface AnalysisOptions {
  /** Queries to ask after the file's own, each read as if it stood at the end of the file. */
  readonly extraQueries?: readonly string[];
  /** For the queries that do not set these options themselves. */
  readonly defaults?: Partial<CommonOptions>;
}

/** Says which text a span points into. */
export interface Origin {
  /** An index into `extraQueries`. Without it, the span is in the file. */
  readonly extraQuery?: number;
}

export interface Analysis {
  readonly diagnostics: readonly (Diagnostic & Origin)[];
  readonly queries: readonly Query[];
  /** Where each statement is. Of a `while` or an `if`, only the keyword and the condition. */
  readonly sites: ReadonlyMap<Site, Span>;
}

export interface Query extends Origin {
  /** With its options and its semicolon. */
  readonly span: Span;
  /** On one line, without comments or the semicolon. */
  readonly text: string;
  /** Missing from every query as long as there is an error anywhere. */
  readonly problem?: Problem;
}

/** Reads and checks a text. It never throws: broken input gives diagnostics. */
export function analyse(text: string, language: Language, options: AnalysisOptions = {}): Analysis {
  throw new Error(`cannot yet read ${text.length} characters of ${language} with ${JSON.stringify(options)}`);
}
