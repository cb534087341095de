export const LANGUAGES = ["pint", "prob", "pgcl"] as const;
export type Language = (typeof LANGUAGES)[number];

/** Offsets into a text, in UTF-16 code units. `end` is just past the last one. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Edit {
  readonly span: Span;
  readonly text: string;
}

export function spanning(first: Span, last: Span): Span {
  return { start: first.start, end: last.end };
}

export function emptySpan(offset: number): Span {
  return { start: offset, end: offset };
}

/** Whether a cursor at this offset is inside the span or at one of its ends. */
export function touches(span: Span, offset: number): boolean {
  return span.start <= offset && offset <= span.end;
}

/** The line break that a text uses. */
export function lineBreakOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

export function hasLineBreak(text: string, start: number, end: number): boolean {
  return /[\n\r]/.test(text.slice(start, end));
}

/** The edits must not overlap. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const ordered = edits.toSorted((a, b) => a.span.start - b.span.start);
  const pieces = ordered.map(
    (edit, index) => text.slice(ordered[index - 1]?.span.end ?? 0, edit.span.start) + edit.text,
  );
  return pieces.join("") + text.slice(ordered.at(-1)?.span.end ?? 0);
}
