/** The requests that only the VS Code client makes. */
import { LSPErrorCodes, ResponseError, type CancellationToken, type Connection } from "vscode-languageserver";
import { Lines } from "../library/lines";
import { typesetReport } from "../report/typeset";
import { ScriptError } from "../smtlib/s-expression";
import { toPint } from "../smtlib/to-pint";
import type { Boards, Snapshot } from "./boards";
import type { ExplorerJobs } from "./explorer-jobs";
import { placeOf } from "./loops";
import {
  CERTIFICATES,
  CONVERT_SMT_LIB,
  EXPLORE,
  RESULT_VIEW,
  SAMPLED_TABLE,
  STEPS,
  type Certificate,
  type ExploreParameters,
  type Followed,
  type ResultView,
  type Target,
} from "./protocol";
import { finishedOf, stateOf, type Entry } from "./query-board";
import type { Finished } from "./runs";
import { stepsOf, traceOf } from "./traces";

interface Located {
  readonly uri: string;
  readonly entry: Entry;
}

export function registerResultRequests(connection: Connection, boards: Boards, jobs: ExplorerJobs): void {
  const locate = ({ uri, query, key }: Followed): Located | undefined => {
    const all = boards.uris.flatMap((uri) => boards.get(uri)!.entries.map((entry) => ({ uri, entry })));
    return (
      all.find((found) => found.uri === uri && found.entry.id === query) ??
      all.find(({ entry }) => key !== undefined && entry.key === key)
    );
  };
  const resultOf = (target: Followed): Finished => {
    const key = target.key ?? locate(target)?.entry.key;
    const finished = key && boards.runs.finished(key);
    if (!finished) throw new Error("This query has no current result. Run it first.");
    return finished;
  };
  /** The user sees the message of an error as it is. */
  const answer = <P, R>(method: string, handler: (parameters: P, token: CancellationToken) => R): void => {
    connection.onRequest(method, async (parameters: P, token: CancellationToken) => {
      try {
        return await handler(parameters, token);
      } catch (error) {
        const code = token.isCancellationRequested
          ? LSPErrorCodes.RequestCancelled
          : LSPErrorCodes.RequestFailed;
        return new ResponseError(code, (error as Error).message);
      }
    });
  };

  answer(RESULT_VIEW, (target: Followed) => {
    const located = locate(target);
    return located ? viewOf(boards.snapshot(located.uri)!, located) : null;
  });
  answer(EXPLORE, (parameters: ExploreParameters, token) =>
    jobs.explore(resultOf(parameters), parameters.choice, token),
  );
  answer(SAMPLED_TABLE, (target: Followed) => jobs.sampledTable(resultOf(target)));
  answer(STEPS, (target: Target) => stepsOf(boards.snapshot(target.uri)!, traceOf(resultOf(target))));
  answer(CERTIFICATES, ({ uri }: Target) => certificatesOf(boards.snapshot(uri), jobs));
  answer(CONVERT_SMT_LIB, ({ text }: { text: string }) => converted(text));
}

async function certificatesOf(snapshot: Snapshot | undefined, jobs: ExplorerJobs): Promise<Certificate[]> {
  if (!snapshot) return [];
  const { text, entries } = snapshot;
  if (finishedOf(entries).length === 0)
    throw new Error("No query in this file has a result. Run the file first.");
  const lines = entries.map(({ query }) => text.positionAt(query.span.start).line + 1);
  const certificates = entries.map(async ({ query, progress }, index) => {
    if (progress.kind !== "finished" || progress.result.status !== "proved") return [];
    const line = lines[index]!;
    const earlier = index - lines.indexOf(line);
    const place = earlier === 0 ? `${line}` : `${line}-${earlier + 1}`;
    return [{ place, ...(await jobs.certificate(query.text, progress)) }];
  });
  return (await Promise.all(certificates)).flat();
}

function converted(script: string): string {
  try {
    return toPint(script);
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    const { line, column } = new Lines(script).position(error.span.start);
    throw new Error(`Line ${line}, column ${column}: ${error.message}`, { cause: error });
  }
}

function viewOf(snapshot: Snapshot, { uri, entry: { id, key, query, progress } }: Located): ResultView {
  const view = { target: { uri, query: id, key }, query: query.text, state: stateOf(progress) };
  if (progress.kind !== "finished") return view;
  const report = typesetReport(progress.problem, progress.result);
  return {
    ...view,
    run: progress.run,
    report,
    loops: report.outline.map(({ site }) => placeOf(snapshot, site)),
  };
}
