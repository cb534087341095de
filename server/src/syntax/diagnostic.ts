import type { Edit, Span } from "./source";

/** Scripts and docs/language.md refer to these, so they never change. */
export type DiagnosticCode = "syntax";

export interface Diagnostic {
  readonly span: Span;
  readonly severity: "error" | "warning";
  readonly code: DiagnosticCode;
  readonly message: string;
  readonly fixes?: readonly Fix[];
}

export interface Fix {
  readonly title: string;
  readonly edits: readonly Edit[];
}
