/** `pinvar fmt`. */
import {
  chmodSync,
  accessSync,
  constants,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { Lines } from "../library/lines";
import { fileDiagnostic, locate } from "../library/located-diagnostic";
import { visible } from "../report/text";
import { format } from "../language/syntax/format/format";
import type { Language } from "../language/syntax/source";
import { EXIT, type ExitStatus } from "./exit-status";
import { causeOf, filesUnder, readSource, STANDARD_INPUT } from "./files";
import { printDiagnostic, printLine } from "./terminal";

export interface FmtFlags {
  readonly check?: boolean;
  readonly language?: Language;
}

export async function runFmt(paths: readonly string[], flags: FmtFlags): Promise<ExitStatus> {
  let worst: ExitStatus = EXIT.success;
  for (const path of filesUnder(paths)) {
    const status = await formatFile(path, flags);
    if (status > worst) worst = status;
  }
  return worst;
}

async function formatFile(path: string, { check, language }: FmtFlags): Promise<ExitStatus> {
  // Bytes that are not UTF-8 would be lost in writing the text back.
  const source = await readSource(path, language, new TextDecoder("utf-8", { fatal: true }));
  if (!("text" in source)) {
    printDiagnostic(source);
    return EXIT.error;
  }
  const { text, diagnostics } = format(source.text, source.language);
  if (diagnostics.length > 0) {
    const lines = new Lines(source.text);
    for (const diagnostic of diagnostics) printDiagnostic(locate(source.file, lines, diagnostic));
    return EXIT.error;
  }
  if (path === STANDARD_INPUT && !check) {
    process.stdout.write(text);
    return EXIT.success;
  }
  if (text === source.text) return EXIT.success;
  try {
    if (!check) replaceFile(path, text);
  } catch (error) {
    printDiagnostic(fileDiagnostic(path, "error", "unwritable", `Cannot write the file: ${causeOf(error)}.`));
    return EXIT.error;
  }
  printLine(`${visible(source.file)}: ${check ? "not formatted" : "formatted"}`);
  return check ? EXIT.failure : EXIT.success;
}

/** In one step, so that a full disk or Ctrl-C leaves the old text whole. */
function replaceFile(path: string, text: string): void {
  const target = realpathSync(path);
  accessSync(target, constants.W_OK);
  const draft = `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, text, { flag: "wx" });
    chmodSync(draft, statSync(target).mode);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
