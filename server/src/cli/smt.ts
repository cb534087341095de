/** `pinvar smt`. */
import { version } from "../../../package.json";
import type { CommonOptions } from "../core/problem";
import { WorkerPool } from "../jobs/pool";
import { tuneV8 } from "../jobs/tune-v8";
import { commonOptionsOf } from "../library/common-options";
import { Lines } from "../library/lines";
import { locate } from "../library/located-diagnostic";
import { visible } from "../report/text";
import { printString } from "../smtlib/print-term";
import { respond } from "../smtlib/respond";
import { ScriptError } from "../smtlib/s-expression";
import type { Step } from "../smtlib/requests";
import { ScriptReader } from "../smtlib/script";
import { toPint } from "../smtlib/to-pint";
import { EXIT, type ExitStatus } from "./exit-status";
import { nameOf, readText, STANDARD_INPUT } from "./files";
import { printDiagnostic, printLine } from "./terminal";

export interface SmtFlags extends Partial<CommonOptions> {
  readonly toPint?: boolean;
}

type Pieces = Iterable<string> | AsyncIterable<string>;

export async function runSmt(path: string, flags: SmtFlags): Promise<ExitStatus> {
  const options = commonOptionsOf(flags);
  if (path === STANDARD_INPUT && !flags.toPint)
    return answerScript(path, process.stdin.setEncoding("utf8"), options);
  const text = await readText(path);
  if (typeof text !== "string") {
    printDiagnostic(text);
    return EXIT.error;
  }
  return flags.toPint ? convertScript(path, text) : answerScript(path, [text], options);
}

function convertScript(path: string, text: string): ExitStatus {
  try {
    process.stdout.write(toPint(text));
    return EXIT.success;
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    const { span, code, message } = error;
    printDiagnostic(locate(nameOf(path), new Lines(text), { span, code, message, severity: "error" }));
    return EXIT.error;
  }
}

async function answerScript(path: string, pieces: Pieces, options: CommonOptions): Promise<ExitStatus> {
  const lines = new Lines("");
  const pool = new WorkerPool({ size: 1 });
  tuneV8();
  pool.warmUp();
  let worst: ExitStatus = EXIT.success;
  try {
    for await (const response of respond(stepsOf(pieces, lines), {
      options,
      version,
      solver: (problem) => pool.solve(problem),
      algebraic: (claim, own) => pool.run("algebraicCounterexample", claim, own).catch(() => undefined),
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

async function* stepsOf(pieces: Pieces, lines: Lines): AsyncGenerator<Step> {
  const reader = new ScriptReader();
  for await (const piece of pieces) {
    lines.follow(piece);
    yield* reader.read(piece, false);
    if (reader.isOver) return;
  }
  yield* reader.read("", true);
}

function errorResponse(path: string, lines: Lines, { span, message }: ScriptError): string {
  const { line, column } = lines.position(span.start);
  return `(error ${printString(visible(`${nameOf(path)}:${line}:${column}: ${message}`))})`;
}
