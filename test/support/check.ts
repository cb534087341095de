/** Source text in, results out, in this process. Results look as they do under `pinvar check --json`. */
import { solve } from "../../server/src/jobs/solve";
import { checkSource, reportOf, type AnsweredQuery } from "../../server/src/library/check-source";
import type { Report, ResultRecord } from "../../server/src/report/records";
import type { AnalysisOptions } from "../../server/src/language/semantics/analyse";
import type { Language } from "../../server/src/language/syntax/source";

interface Options extends AnalysisOptions {
  /** By default `pint` if the text has an interpolation query, and else `prob`. */
  readonly language?: Language;
}

/** `answers` holds each query's problem and its result as the engine gave it. A crash throws. */
export async function check(
  text: string,
  options: Options = {},
): Promise<Report & { answers: readonly AnsweredQuery[] }> {
  const language = options.language ?? (/\b(interpolate|separates)\b/.test(text) ? "pint" : "prob");
  let previous: Promise<unknown> = Promise.resolve();
  const checked = await checkSource({ file: `test.${language}`, text, language }, options, (problem) => {
    const result = previous.then(() => solve(problem, {}, rethrow));
    previous = result;
    return result;
  });
  return { ...reportOf(checked), answers: checked.answers };
}

/** The result of a text's only query. */
export async function checkOne(text: string, options: Options = {}): Promise<ResultRecord> {
  const { results, diagnostics } = await check(text, options);
  if (results.length === 1) return results[0]!;
  throw new Error(`Got ${results.length} results, and the diagnostics ${JSON.stringify(diagnostics)}`);
}

function rethrow(error: unknown): never {
  throw error;
}
