/** Pinvar as a library: source text in, results out. */
import { setMaxListeners } from "node:events";
import { isTimeout, LIMITS } from "../core/limits";
import { WorkerPool } from "../jobs/pool";
import type { Report } from "../report/records";
import { LANGUAGES } from "../language/syntax/source";
import { checkSource, reportOf } from "./check-source";
import { commonOptionsOf } from "./common-options";

export type { DiagnosticRecord, PointRecord, Report, ResultRecord } from "../report/records";

export interface CheckOptions {
  readonly language: "pint" | "prob" | "pgcl";
  /** What results and diagnostics call the text. No file is read. */
  readonly file?: string;
  /** Queries to ask after the text's own, as `--query` does. */
  readonly queries?: readonly string[];
  /** For each query that sets none. */
  readonly seed?: number;
  /** In seconds, for each query that sets none. */
  readonly timeout?: number;
  /** Aborting it stops the queries, and the promise rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** Its workers stay warm between calls, and do not keep the process alive. */
const pool = new WorkerPool();

/** Answers every query of a text, as `pinvar check --json` does. Errors in the text come as diagnostics. */
export async function check(text: string, options: CheckOptions): Promise<Report> {
  if (typeof text !== "string") throw new TypeError("The source text must be a string.");
  if (!LANGUAGES.includes(options?.language)) {
    throw new TypeError(`The option language must be one of ${LANGUAGES.join(", ")}.`);
  }
  const { language, file = `input.${language}`, queries, signal } = options;
  const defaults = commonOptionsOf(options);
  if (!Number.isSafeInteger(defaults.seed) || defaults.seed < 0) {
    throw new RangeError("The option seed must be a whole number from 0.");
  }
  if (!isTimeout(defaults.timeout)) {
    throw new RangeError(`The option timeout must be above 0 and at most ${LIMITS.timeout.most} seconds.`);
  }
  if (queries !== undefined && !(Array.isArray(queries) && queries.every((it) => typeof it === "string"))) {
    throw new TypeError("The option queries must be an array of strings.");
  }
  if (signal) {
    // Each waiting query listens, and Node would take more than ten for a leak.
    setMaxListeners(0, signal);
    signal.throwIfAborted();
  }
  const source = { file, text: text.replace(/^\uFEFF/, ""), language };
  const checked = await checkSource(source, { extraQueries: queries, defaults }, (problem) =>
    pool.solve(problem, { signal }),
  );
  return reportOf(checked);
}
