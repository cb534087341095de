/** From a source text to its results: the one path of the command line, the library and the tests. */
import type { Problem } from "../core/problem";
import type { Result } from "../core/result";
import { faultMessage } from "../report/explain-expectation";
import { resultRecord, type QueryPlace } from "../report/json";
import type { Report } from "../report/records";
import { analyse, type AnalysisOptions, type Origin } from "../semantics/analyse";
import type { Language, Span } from "../syntax/source";
import { Lines } from "./lines";
import { fileDiagnostic, locate, type LocatedDiagnostic } from "./located-diagnostic";

export interface Source {
  /** What results and diagnostics call the text. */
  readonly file: string;
  readonly text: string;
  readonly language: Language;
}

export interface AnsweredQuery {
  readonly place: QueryPlace;
  readonly problem: Problem;
  readonly result: Result;
}

export interface CheckedSource {
  readonly diagnostics: readonly LocatedDiagnostic[];
  readonly answers: readonly AnsweredQuery[];
}

export type Solver = (problem: Problem, place: QueryPlace) => Promise<Result>;

/** Hands every query to the solver at once. Extra queries count as lines after the end of the text. */
export async function checkSource(
  { file, text, language }: Source,
  options: AnalysisOptions,
  solver: Solver,
): Promise<CheckedSource> {
  const analysis = analyse(text, language, options);
  const { lines, spanOf } = appendQueries(text, options.extraQueries ?? []);
  const diagnostics = analysis.diagnostics.map((diagnostic) =>
    locate(file, lines, { ...diagnostic, span: spanOf(diagnostic) }),
  );
  if (analysis.queries.length === 0 && !diagnostics.some(({ record }) => record.severity === "error")) {
    diagnostics.push(
      fileDiagnostic(file, "warning", "no-query", "There is no query, so nothing was checked."),
    );
  }

  const answers = await Promise.all(
    analysis.queries.flatMap(({ problem, ...query }) => {
      const place = { file, line: lines.position(spanOf(query).start).line, query: query.text };
      return problem ? [solver(problem, place).then((result) => ({ place, problem, result }))] : [];
    }),
  );

  // Every query on a faulty program finds the same faults.
  const faults = answers.flatMap(({ result }) => result.faults ?? []);
  for (const fault of new Map(faults.map((fault) => [`${fault.site} ${fault.code}`, fault])).values()) {
    const span = analysis.sites.get(fault.site) ?? { start: 0, end: 0 };
    const message = faultMessage(fault);
    diagnostics.push(locate(file, lines, { span, severity: "error", code: fault.code, message }));
  }
  return { diagnostics, answers };
}

export function reportOf({ answers, diagnostics }: CheckedSource): Report {
  return {
    results: answers.map(({ place, problem, result }) => resultRecord(place, problem, result)),
    diagnostics: diagnostics.map(({ record }) => record),
  };
}

function appendQueries(
  text: string,
  extraQueries: readonly string[],
): { lines: Lines; spanOf: (part: Origin & { span: Span }) => Span } {
  let whole = text;
  const starts = extraQueries.map((query) => {
    if (!/(^|[\r\n])$/.test(whole)) whole += "\n";
    whole += query;
    return whole.length - query.length;
  });
  return {
    lines: new Lines(whole),
    spanOf: ({ span, extraQuery }) => {
      const shift = extraQuery === undefined ? 0 : starts[extraQuery]!;
      return { start: span.start + shift, end: span.end + shift };
    },
  };
}
