/** From a source text to its results: the one path of the command line, the library and the tests. */
import { distinctBy } from "../algebra/collections";
import type { Fault } from "../core/expectation-details";
import type { Problem } from "../core/problem";
import type { Site } from "../core/program";
import type { Result } from "../core/result";
import { faultMessage } from "../report/explain-expectation";
import { resultRecord, type QueryPlace } from "../report/json";
import type { Report } from "../report/records";
import { analyse, EXAMPLE_QUERIES, type AnalysisOptions, type Origin } from "../language/semantics/analyse";
import { emptySpan, type Language, type Span } from "../language/syntax/source";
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

/** A check in progress. */
export interface Checking {
  /** Those of the text, with which the diagnostics of `finished` begin. */
  readonly diagnostics: readonly LocatedDiagnostic[];
  readonly answers: readonly Promise<AnsweredQuery>[];
  readonly finished: Promise<CheckedSource>;
}

export async function checkSource(
  source: Source,
  options: AnalysisOptions,
  solver: Solver,
): Promise<CheckedSource> {
  return startChecking(source, options, solver).finished;
}

/** Hands every query to the solver at once. Extra queries count as lines after the end of the text. */
export function startChecking(
  { file, text, language }: Source,
  options: AnalysisOptions,
  solver: Solver,
): Checking {
  const { queries, sites, diagnostics: ofText } = analyse(text, language, options);
  const { lines, spanOf } = appendQueries(text, options.extraQueries ?? []);
  const diagnostics = ofText.map((diagnostic) =>
    locate(file, lines, { ...diagnostic, span: spanOf(diagnostic) }),
  );
  if (queries.length === 0 && !ofText.some(({ severity }) => severity === "error")) {
    const message = `There is no query, so nothing was checked. Add one, such as \`${EXAMPLE_QUERIES[language]}\`.`;
    diagnostics.push(fileDiagnostic(file, "warning", "no-query", message));
  }

  const lineOf = (site: Site): number => lines.position(sites.get(site)?.start ?? 0).line;
  const answers = queries.flatMap(({ problem, ...query }) => {
    const place = { file, line: lines.position(spanOf(query).start).line, query: query.text, lineOf };
    return problem ? [solver(problem, place).then((result) => ({ place, problem, result }))] : [];
  });
  const locateFault = (fault: Fault): LocatedDiagnostic => {
    const span = sites.get(fault.site) ?? emptySpan(0);
    return locate(file, lines, { span, severity: "error", code: fault.code, message: faultMessage(fault) });
  };
  const finished = Promise.all(answers).then((answered) => ({
    answers: answered,
    diagnostics: [...diagnostics, ...distinctFaults(answered).map(locateFault)],
  }));
  return { diagnostics, answers, finished };
}

export function reportOf({ answers, diagnostics }: CheckedSource): Report {
  return {
    results: answers.map(({ place, problem, result }) => resultRecord(place, problem, result)),
    diagnostics: diagnostics.map(({ record }) => record),
  };
}

/** Every query on a faulty program finds the same faults. */
function distinctFaults(answers: readonly AnsweredQuery[]): Fault[] {
  const faults = answers.flatMap(({ result }) => result.faults ?? []);
  return distinctBy(faults, ({ site, code }) => `${site} ${code}`);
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
