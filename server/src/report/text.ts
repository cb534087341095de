/** Results and diagnostics for a terminal. */
import { distinctBy } from "../algebra/collections";
import type { Problem } from "../core/problem";
import type { Result, Status } from "../core/result";
import { pointText } from "../core/variables";
import { count } from "../core/words";
import { explain, headline } from "./explain";
import { outlinesOf } from "./explain-loop";
import type { QueryPlace } from "./json";
import { duration, fact, plainText, type Fact } from "./phrase";
import type { DiagnosticRecord, Report } from "./records";

type Colour = "green" | "cyan" | "yellow" | "red";

export interface TextStyle {
  readonly paint: Readonly<Record<Colour | "bold" | "dim", (text: string) => string>>;
  /** Where explanations wrap. */
  readonly width: number;
  /** Leaves out the explanation of each success. */
  readonly isQuiet: boolean;
}

/** The line that a diagnostic starts on, and how long its span is. */
export interface Excerpt {
  readonly text: string;
  readonly length: number;
}

const COLOURS: Record<Status | DiagnosticRecord["severity"], Colour> = {
  proved: "green",
  pac: "cyan",
  inductive: "yellow",
  refuted: "red",
  unknown: "yellow",
  error: "red",
  warning: "yellow",
};

const STATUSES: readonly Status[] = ["proved", "pac", "inductive", "refuted", "unknown"];
const SHOWN_STEPS = 5;
const EXCERPT_REACH = 60;
const NARROWEST_EXPLANATION = 40;

export function isSuccess(status: Status): boolean {
  return status === "proved" || status === "pac";
}

export function resultText(place: QueryPlace, problem: Problem, result: Result, style: TextStyle): string {
  const { paint, width, isQuiet } = style;
  const status = paint.bold(paint[COLOURS[result.status]](result.status));
  const answer = plainText(headline(problem, result));
  const facts =
    isQuiet && isSuccess(result.status)
      ? []
      : [...explain(problem, result), ...otherLoops(place, problem, result), ...lastSteps(place, result)];
  const indent = 4 + Math.max(0, ...facts.map(({ label }) => label.length + 2));
  return [
    `${visible(`${place.file}:${place.line}: ${place.query}`)} ${paint.dim(`(${duration(result.ms)})`)}`,
    `  ${status}${answer && `  ${paint.bold(answer)}`}`,
    ...facts.map(({ label, phrase }) => {
      const lines = wrap(visible(plainText(phrase)), Math.max(NARROWEST_EXPLANATION, width - indent));
      return paint.dim(`    ${label}`.padEnd(indent)) + lines.join(`\n${" ".repeat(indent)}`);
    }),
  ].join("\n");
}

/** The facts of a result have the invariant of one loop only. */
function otherLoops({ lineOf }: QueryPlace, problem: Problem, result: Result): Fact[] {
  const solved = outlinesOf(problem, result).filter(({ invariant }) => invariant);
  const facts = solved
    .slice(result.invariant ? 1 : 0)
    .map(({ site, invariant }) => fact("Invariant", `On line ${lineOf(site)}: `, invariant!));
  // A loop in a procedure may have the same one at each call.
  return distinctBy(facts, ({ phrase }) => plainText(phrase));
}

/** The end of the run behind a failed assertion or the first fault. */
function lastSteps({ lineOf }: QueryPlace, { trace, faults }: Result): Fact[] {
  return (trace ?? faults?.[0]?.trace ?? [])
    .filter(({ state }, index, { length }) => state.size > 0 || index + 1 === length)
    .filter(
      ({ site }, index, steps) =>
        index + 1 === steps.length || lineOf(steps[index + 1]!.site) !== lineOf(site),
    )
    .slice(-SHOWN_STEPS)
    .map(({ step, site, state }) =>
      fact("Run", `Step ${step + 1}, at line ${lineOf(site)}: ${pointText(state)}`),
    );
}

export function diagnosticText(
  { file, line, column, severity, code, message }: DiagnosticRecord,
  excerpt: Excerpt | undefined,
  { paint }: Pick<TextStyle, "paint">,
): string {
  const colour = paint[COLOURS[severity]];
  const place = visible(excerpt ? `${file}:${line}:${column}` : file);
  const head = `${place}: ${paint.bold(colour(severity))}: ${visible(message)} ${paint.dim(`[${code}]`)}`;
  if (!excerpt) return head;

  const { text, length } = excerpt;
  const start = column - 1;
  const end = start + Math.min(length, EXCERPT_REACH);
  const before = (start > EXCERPT_REACH ? "…" : "") + text.slice(Math.max(0, start - EXCERPT_REACH), start);
  const marked = text.slice(start, end);
  const after = text.slice(end, end + EXCERPT_REACH) + (text.length > end + EXCERPT_REACH ? "…" : "");
  const underline = blanked(before) + colour("^".repeat(Math.max(1, blanked(marked).length)));
  return [
    head,
    `${paint.dim(`  ${line} |`)} ${visible(before + marked + after)}`,
    `${paint.dim(`  ${blanked(String(line))} |`)} ${underline}`,
  ].join("\n");
}

/** Such as `3 queries: 2 proved, 1 unknown; 1 error`. */
export function summaryText({ results, diagnostics }: Report, { paint }: TextStyle): string {
  const tallies = STATUSES.flatMap((status) => {
    const amount = results.filter((result) => result.status === status).length;
    return amount > 0 ? [paint[COLOURS[status]](count(amount, status, status))] : [];
  });
  const complaints = (["error", "warning"] as const).flatMap((severity) => {
    const amount = diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;
    return amount > 0 ? [paint[COLOURS[severity]](count(amount, severity))] : [];
  });
  const queries = `${count(results.length, "query", "queries")}: ${tallies.join(", ")}`;
  return [results.length > 0 ? queries : "No query was answered", ...complaints].join("; ");
}

/** A control character in a user's text would otherwise steer the terminal. */
export function visible(text: string): string {
  return text.replace(/[^\P{Cc}\t]/gu, "\uFFFD");
}

/** White space as wide as the text, whose tabs stay. */
function blanked(text: string): string {
  return text.replace(/[\p{M}\p{Cf}]/gu, "").replace(/[^\t]/gu, " ");
}

/** It keeps `x = 1` on one line. */
function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/(?<! =) (?!= )/)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}
