import { LimitExceeded } from "../../core/limits";
import type { Edit, Span } from "./source";

/** Scripts and docs/language.md refer to these, so they never change. */
export const DIAGNOSTIC_CODES = [
  "syntax",
  "character",
  "missing-operator",
  "indentation",
  "polar",
  "unsupported",
  "misplaced",
  "undeclared",
  "redeclared",
  "type",
  "arguments",
  "not-constant",
  "range",
  "system",
  "query",
  "option",
  "limit",
  "unshared",
  "late-assume",
  "early-query",
  "alias",
  "shadowed",
  "missing-else",
  "commented-divisor",
  "unused-invariant",
] as const;
export type DiagnosticCode = (typeof DIAGNOSTIC_CODES)[number];

/** Past this many errors, the rest of a file is not read. */
export const MOST_DIAGNOSTICS = 100;

export interface Diagnostic {
  readonly span: Span;
  readonly severity: "error" | "warning";
  readonly code: DiagnosticCode;
  readonly message: string;
  /** One for each reading of the text. None drops a part of it, and their order is no preference. */
  readonly fixes?: readonly Fix[];
  /** It follows from another error, and is shown only if that one is not. */
  readonly isConsequence?: boolean;
}

export interface Fix {
  readonly title: string;
  readonly edits: readonly Edit[];
}

/** Abandons the statement being read. */
export class SourceError extends Error {
  constructor(readonly diagnostic: Diagnostic) {
    super(diagnostic.message);
  }
}

export function errorAt(span: Span, code: DiagnosticCode, message: string, fixes: Fix[] = []): Diagnostic {
  const place = { start: span.start, end: span.end };
  return { span: place, severity: "error", code, message, ...(fixes.length > 0 && { fixes }) };
}

export function warningAt(span: Span, code: DiagnosticCode, message: string): Diagnostic {
  return { ...errorAt(span, code, message), severity: "warning" };
}

export function fail(span: Span, code: DiagnosticCode, message: string, fixes?: Fix[]): never {
  throw new SourceError(errorAt(span, code, message, fixes));
}

/** Gives up on a statement because of an error that has been reported elsewhere. */
export function abandon(span: Span): never {
  throw new SourceError({ ...errorAt(span, "syntax", "This cannot be read."), isConsequence: true });
}

/** Whether it is no use to read on: a limit is exceeded, or there are too many errors to show. */
export function isHopeless(diagnostics: readonly Diagnostic[]): boolean {
  const last = diagnostics.at(-1);
  return last?.code === "limit" || (last?.severity === "error" && diagnostics.length >= MOST_DIAGNOSTICS);
}

/** Runs a step, and blames this span for any limit that it exceeds. */
export function withinLimits<T>(span: Span, step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (error instanceof LimitExceeded) fail(span, "limit", error.message);
    throw error;
  }
}

/** Runs a step. If it fails, its diagnostic joins the others and there is no value. */
export function attempt<T>(diagnostics: Diagnostic[], span: Span, step: () => T): T | undefined {
  try {
    return withinLimits(span, step);
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    diagnostics.push(error.diagnostic);
    return undefined;
  }
}

export function replacement(span: Span, text: string, title = `Change to ${text}`): Fix {
  return { title, edits: [{ span: { start: span.start, end: span.end }, text }] };
}

export function insertion(offset: number, text: string, title = `Insert ${text.trim()}`): Fix {
  return replacement({ start: offset, end: offset }, text, title);
}

/** Puts one text before a span and another after it. */
export function wrapping({ start, end }: Span, before: string, after: string, title: string): Fix {
  return combined(title, insertion(start, before), insertion(end, after));
}

export function combined(title: string, ...fixes: Fix[]): Fix {
  return { title, edits: fixes.flatMap(({ edits }) => edits) };
}

/** `a, b or c`, each in backticks. */
export function alternatives(words: Iterable<string>): string {
  const quoted = [...words].map((word) => `\`${word}\``);
  return quoted.length > 1 ? `${quoted.slice(0, -1).join(", ")} or ${quoted.at(-1)}` : quoted.join("");
}
