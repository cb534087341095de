/** `pinvar check`. */
import { basename } from "node:path";
import type { CommonOptions } from "../core/problem";
import { solveWatched, type Interim } from "../jobs/interim";
import { WorkerPool } from "../jobs/pool";
import { tuneV8 } from "../jobs/tune-v8";
import { commonOptionsOf } from "../library/common-options";
import { reportOf, startChecking, type Checking, type Solver } from "../library/check-source";
import type { LocatedDiagnostic } from "../library/located-diagnostic";
import { interimText } from "../report/interim";
import type { Report } from "../report/records";
import { isSuccess, resultText, summaryText } from "../report/text";
import type { Language } from "../language/syntax/source";
import { EXIT, type ExitStatus } from "./exit-status";
import { exporter, type ExportFolders } from "./exports";
import { filesUnder, readSource } from "./files";
import { printDiagnostic, printLine, showProgress, showsProgress, styleFor } from "./terminal";

export interface CheckFlags extends Partial<CommonOptions>, ExportFolders {
  readonly json?: boolean;
  readonly quiet?: boolean;
  readonly query?: readonly string[];
  readonly language?: Language;
  readonly jobs?: number;
}

export async function runCheck(paths: readonly string[], flags: CheckFlags): Promise<ExitStatus> {
  const pool = new WorkerPool({ size: flags.jobs });
  const sidePool = new WorkerPool({ size: 1 });
  tuneV8();
  pool.warmUp();
  const { solver, describe } = watchedSolver(pool, sidePool);
  const stopProgress = showProgress(describe);
  try {
    const options = { extraQueries: flags.query, defaults: commonOptionsOf(flags) };
    const files = filesUnder(paths);
    const withExports = exporter(files, flags, pool);
    const reports: Report[] = [];
    let printed = Promise.resolve();
    for (const path of files) {
      const source = await readSource(path, flags.language);
      const checking = "text" in source ? startChecking(source, options, solver) : refused(source);
      const finished = checking.finished.then((checked) => withExports(path, checked));
      // Files are checked side by side, and printed in order.
      printed = printed.then(async () => {
        if (!flags.json) await printAsAnswered({ ...checking, finished }, flags);
        reports.push(reportOf(await finished));
      });
    }
    await printed;
    const report = {
      results: reports.flatMap(({ results }) => results),
      diagnostics: reports.flatMap(({ diagnostics }) => diagnostics),
    };
    printLine(flags.json ? JSON.stringify(report, null, 2) : summaryText(report, styleFor(process.stdout)));
    return exitStatusOf(report);
  } finally {
    stopProgress();
    await Promise.all([pool.dispose(), sidePool.dispose()]);
  }
}

function watchedSolver(pool: WorkerPool, sidePool: WorkerPool): { solver: Solver; describe: () => string } {
  let [asked, answered] = [0, 0];
  const activities = new Map<object, string>();
  const solver: Solver = async (problem, place) => {
    const onInterim = (interim: Interim): void =>
      void activities.set(place, `${basename(place.file)}:${place.line}: ${interimText(problem, interim)}`);
    asked++;
    const result = await (showsProgress()
      ? solveWatched([pool, sidePool], problem, { onInterim })
      : pool.solve(problem));
    answered++;
    activities.delete(place);
    return result;
  };
  const describe = (): string =>
    asked > 0 ? `[${answered}/${asked}] ${activities.values().next().value ?? ""}` : "";
  return { solver, describe };
}

function refused(diagnostic: LocatedDiagnostic): Checking {
  const checked = { diagnostics: [diagnostic], answers: [] };
  return { ...checked, finished: Promise.resolve(checked) };
}

async function printAsAnswered(
  { diagnostics, answers, finished }: Checking,
  { quiet }: CheckFlags,
): Promise<void> {
  diagnostics.forEach(printDiagnostic);
  const style = styleFor(process.stdout, quiet);
  for await (const { place, problem, result } of answers) {
    printLine(resultText(place, problem, result, style) + (quiet ? "" : "\n"));
  }
  (await finished).diagnostics.slice(diagnostics.length).forEach(printDiagnostic);
}

function exitStatusOf({ results, diagnostics }: Report): ExitStatus {
  if (diagnostics.some(({ severity }) => severity === "error")) return EXIT.error;
  if (diagnostics.some(({ code }) => code === "no-query")) return EXIT.failure;
  return results.every(({ status }) => isSuccess(status)) ? EXIT.success : EXIT.failure;
}
