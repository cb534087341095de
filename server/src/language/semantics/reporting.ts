import { MOST_DIAGNOSTICS, type Diagnostic } from "../syntax/diagnostic";

export function isError({ severity }: Diagnostic): boolean {
  return severity === "error";
}

/**
 * Takes diagnostics in the order that they were found, and gives those to show, by place. An error that
 * overlaps an earlier one of another kind is its consequence, and a copy of a statement repeats its errors. Warnings never crowd out an error.
 */
export function toReport(found: readonly Diagnostic[], hasErrorElsewhere = false): Diagnostic[] {
  const causes = found.filter(({ isConsequence }) => !isConsequence);
  const diagnostics = hasErrorElsewhere || causes.some(isError) ? causes : found;
  const kept: Diagnostic[] = [];
  for (const diagnostic of [
    ...diagnostics.filter(isError),
    ...diagnostics.filter((other) => !isError(other)),
  ]) {
    if (kept.length === MOST_DIAGNOSTICS) break;
    const { span, code } = diagnostic;
    const isCause = (earlier: Diagnostic): boolean =>
      earlier.code === code
        ? (code === "limit" || earlier.span.start === span.start) && earlier.message === diagnostic.message
        : earlier.span.start < span.end && span.start < earlier.span.end;
    if (!kept.some(isCause)) kept.push(diagnostic);
  }
  return kept.sort((a, b) => a.span.start - b.span.start);
}
