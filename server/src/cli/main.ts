/** The entry point of `pinvar`. A command loads its code only when it is called. */
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { description, version } from "../../../package.json";
import { isTimeout, LIMITS } from "../core/limits";
import { LANGUAGES } from "../language/syntax/source";
import type { CheckFlags } from "./check";
import { EXIT, type ExitStatus } from "./exit-status";
import type { FmtFlags } from "./fmt";
import type { SmtFlags } from "./smt";

const program = new Command("pinvar")
  .description(description)
  .version(version)
  .showHelpAfterError("Add --help to see the usage.")
  .exitOverride();

program
  .command("check")
  .description("answer the queries in .pint, .prob and .pgcl files")
  .argument("<path...>", "files, folders, or - for standard input")
  .option("--json", "print one JSON object")
  .option("-q, --quiet", "explain only the queries that are neither proved nor pac")
  .option("--query <text>", "ask this too, at the end of each file (repeatable)", append)
  .option("--certificate <dir>", "write the proof of each proved query as an SMT-LIB script")
  .option("--plot <dir>", "write the plots of each query as SVG files")
  .addOption(timeoutOption())
  .addOption(seedOption())
  .addOption(languageOption())
  .option("-j, --jobs <n>", "queries to run at once (default: the number of cores, up to 8)", integerFrom(1))
  .addHelpText(
    "after",
    "\nExit status: 0 if every query is proved or pac, 1 if one is not or a file has none, 2 for an error in the input, the output or the call.",
  )
  .action(async (paths: string[], flags: CheckFlags) =>
    finish((await import("./check")).runCheck(paths, flags)),
  );

program
  .command("fmt")
  .description("format files in place, or standard input to standard output")
  .argument("<path...>", "files, folders, or - for standard input")
  .option("--check", "change nothing, and exit with 1 if a file is not formatted")
  .addOption(languageOption())
  .action(async (paths: string[], flags: FmtFlags) => finish((await import("./fmt")).runFmt(paths, flags)));

program
  .command("smt")
  .description("answer an SMT-LIB interpolation script, as SMTInterpol, MathSAT or cvc5 would")
  .argument("<file>", "the script, or - for standard input")
  .option("--to-pint", "print the script as a .pint file instead")
  .addOption(timeoutOption())
  .addOption(seedOption())
  .action(async (path: string, flags: SmtFlags) => finish((await import("./smt")).runSmt(path, flags)));

program
  .command("lsp")
  .description("run the language server, for editors other than VS Code")
  .requiredOption("--stdio", "talk over standard input and output")
  .option("--clientProcessId <id>", "stop when this process ends")
  // The server reads these options itself.
  .action(async () => void (await import("../lsp/main")));

for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may close the pipe early.
    if (error.code === "EPIPE") process.exit(EXIT.brokenPipe);
    if (stream === process.stdout) console.error(`error: Cannot write the output: ${error.message}`);
    process.exit(EXIT.error);
  });
}
program.parseAsync().catch(fail);

async function finish(status: Promise<ExitStatus>): Promise<void> {
  process.exitCode = await status;
}

function fail(error: Error): void {
  if (!(error instanceof CommanderError)) console.error(`error: ${error.message}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.success : EXIT.error;
}

function timeoutOption(): Option {
  const option = new Option("--timeout <seconds>", "time for each query that sets none (default: 30)");
  return option.argParser((text) => {
    const seconds = Number(text);
    if (isTimeout(seconds)) return seconds;
    throw new InvalidArgumentError(`Give a number of seconds above 0 and at most ${LIMITS.timeout.most}.`);
  });
}

function seedOption(): Option {
  return new Option("--seed <n>", "seed for each query that sets none (default: 1)").argParser(
    integerFrom(0),
  );
}

function languageOption(): Option {
  const description = "the language of standard input, and of files with another extension";
  return new Option("--language <name>", description).choices(LANGUAGES);
}

function integerFrom(least: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number.isSafeInteger(Number(text)) && Number(text) >= least)
      return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least}.`);
  };
}

function append(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}
