/** `pinvar smt`. */
import { version } from "../../../package.json";
import type { CommonOptions } from "../core/problem";
import { WorkerPool } from "../jobs/pool";
import { commonOptionsOf } from "../library/common-options";
import { Lines } from "../library/lines";
import { locate } from "../library/located-diagnostic";
import { visible } from "../report/text";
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
  const text = await readText(path);
  if (typeof text !== "string") {
    printDiagnostic(text);
    return EXIT.error;
  }
  const lines = new Lines(text);
  try {
    if (!flags.toPint) return await answerScript(path, lines, commonOptionsOf(flags));
    process.stdout.write(toPint(text));
    return EXIT.success;
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    const { span, code, message } = error;
    if (flags.toPint)
      printDiagnostic(locate(nameOf(path), lines, { span, code, message, severity: "error" }));
    else printLine(errorResponse(path, lines, error));
    return EXIT.error;
  }
}

async function answerScript(path: string, lines: Lines, options: CommonOptions): Promise<ExitStatus> {
  const steps = readScript(lines.text);
  const pool = new WorkerPool({ size: 1 });
  let worst: ExitStatus = EXIT.success;
  try {
    for await (const response of respond(steps, {
      options,
      version,
      solver: (problem) => pool.solve(problem),
    })) {
      const { output, remark, outcome = "success" } = response;
      printLine(typeof output === "string" ? output : errorResponse(path, lines, output));
      if (remark) printLine(`; ${visible(remark)}`, process.stderr);
      if (EXIT[outcome] > worst) worst = EXIT[outcome];
    }
    return worst;
  } finally {
    await pool.dispose();
  }
}

function errorResponse(path: string, lines: Lines, { span, message }: ScriptError): string {
  const { line, column } = lines.position(span.start);
  return `(error ${printString(visible(`${nameOf(path)}:${line}:${column}: ${message}`))})`;
}
