import type { DiagnosticRecord } from "../report/records";
import type { Excerpt } from "../report/text";
import type { Span } from "../language/syntax/source";
import type { Lines } from "./lines";

export interface LocatedDiagnostic {
  readonly record: DiagnosticRecord;
  readonly excerpt?: Excerpt;
}

export interface SpannedDiagnostic extends Pick<DiagnosticRecord, "severity" | "code" | "message"> {
  readonly span: Span;
}

export function locate(file: string, lines: Lines, diagnostic: SpannedDiagnostic): LocatedDiagnostic {
  const { span, severity, code, message } = diagnostic;
  const { line, column } = lines.position(span.start);
  return {
    record: { file, line, column, severity, code, message },
    excerpt: { text: lines.textOf(line), length: span.end - span.start },
  };
}

/** What is wrong with a file as a whole. */
export function fileDiagnostic(
  file: string,
  severity: DiagnosticRecord["severity"],
  code: string,
  message: string,
): LocatedDiagnostic {
  return { record: { file, line: 1, column: 1, severity, code, message } };
}
