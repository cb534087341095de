/** `pinvar smt`. */
import { version } from "../../../package.json";
import type { CommonOptions } from "../core/problem";
import { WorkerPool } from "../jobs/pool";
import { commonOptionsOf } from "../library/common-options";
import { Lines } from "../library/lines";
import { locate } from "../library/located-diagnostic";
import { visible } from "../report/text";
import type { Decision } from "../smtlib/decide";
import { printString } from "../smtlib/print-term";
import { respond } from "../smtlib/respond";
import { ScriptError } from "../smtlib/s-expression";
import { readScript } from "../smtlib/script";
import { toPint } from "../smtlib/to-pint";
import { EXIT, type ExitStatus } from "./exit-status";
import { nameOf, readText } from "./files";
import { printDiagnostic, printLine } from "./terminal";

export interface SmtFlags extends Partial<CommonOptions> {
  readonly toPint?: boolean;
}

export async function runSmt(path: string, flags: SmtFlags): Promise<ExitStatus> {
  const pool = new WorkerPool({ size: 1 });
  if (!flags.toPint) pool.warmUp();
  const text = await readText(path);
  try {
    if (typeof text !== "string") printDiagnostic(text);
    else if (flags.toPint) process.stdout.write(toPint(text));
    else return await answerScript(path, text, flags, pool);
    return typeof text === "string" ? EXIT.success : EXIT.error;
  } catch (error) {
    if (!(error instanceof ScriptError) || typeof text !== "string") throw error;
    const { span, code, message } = error;
    if (flags.toPint)
      printDiagnostic(locate(nameOf(path), new Lines(text), { span, code, message, severity: "error" }));
    else printLine(errorResponse(path, new Lines(text), error));
    return EXIT.error;
  } finally {
    await pool.dispose();
  }
}

async function answerScript(
  path: string,
  text: string,
  flags: SmtFlags,
  pool: WorkerPool,
): Promise<ExitStatus> {
  const lines = new Lines(text);
  const explained = new Set<Decision>();
  let status: ExitStatus = EXIT.success;
  const responses = respond(readScript(text), {
    options: commonOptionsOf(flags),
    solver: (problem) => pool.solve(problem),
    version,
  });
  for await (const { output, decision } of responses) {
    printLine(typeof output === "string" ? output : errorResponse(path, lines, output));
    const isUnanswered = typeof output !== "string" || output === "fail" || output === "unknown";
    if (isUnanswered && status !== EXIT.error) status = decision ? EXIT.failure : EXIT.error;
    if (isUnanswered && decision && !explained.has(decision)) {
      explained.add(decision);
      if (decision.kind === "unknown") printLine(`; unknown: ${visible(decision.reason)}`, process.stderr);
      else if (output === "fail")
        printLine("; sat: the assertions do not imply the conjecture.", process.stderr);
    }
  }
  return status;
}

function errorResponse(path: string, lines: Lines, { span, message }: ScriptError): string {
  const { line, column } = lines.position(span.start);
  return `(error ${printString(visible(`${nameOf(path)}:${line}:${column}: ${message}`))})`;
}
