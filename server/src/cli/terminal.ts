/** Output, with colour and a line of progress where it goes to a terminal. */
import { createColors } from "picocolors";
import type { LocatedDiagnostic } from "../library/located-diagnostic";
import { diagnosticText, visible, type TextStyle } from "../report/text";

const PIPED_WIDTH = 110;
const REDRAW_MS = 200;
const CLEAR_LINE = "\r\x1b[K";

let isProgressShown = false;

export function styleFor(stream: NodeJS.WriteStream, isQuiet = false): TextStyle {
  const { FORCE_COLOR } = process.env;
  const hasColours = stream.isTTY ? stream.hasColors() : FORCE_COLOR !== undefined && FORCE_COLOR !== "0";
  return { paint: createColors(hasColours), width: stream.columns || PIPED_WIDTH, isQuiet };
}

export function printLine(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  clearProgress();
  stream.write(`${text}\n`);
}

export function printDiagnostic({ record, excerpt }: LocatedDiagnostic): void {
  printLine(diagnosticText(record, excerpt, styleFor(process.stderr)), process.stderr);
}

export function showsProgress(): boolean {
  return process.stderr.isTTY && process.env.TERM !== "dumb";
}

/** Keeps the last line of the terminal up to date, until the function that it returns is called. */
export function showProgress(describe: () => string): () => void {
  const { stderr } = process;
  if (!showsProgress()) return () => undefined;
  const timer = setInterval(() => {
    const line = visible(describe()).slice(0, (stderr.columns || PIPED_WIDTH) - 1);
    stderr.write(CLEAR_LINE + styleFor(stderr).paint.dim(line));
    isProgressShown = true;
  }, REDRAW_MS);
  // Workers are threads, so the signal's default action ends them with the process.
  const interrupt = (): void => {
    stop();
    process.kill(process.pid, "SIGINT");
  };
  const stop = (): void => {
    clearInterval(timer);
    clearProgress();
    process.off("SIGINT", interrupt);
  };
  process.on("SIGINT", interrupt);
  return stop;
}

function clearProgress(): void {
  if (isProgressShown) process.stderr.write(CLEAR_LINE);
  isProgressShown = false;
}
