/** How quickly the language server answers, as an editor sees it over standard input and output. */
import { EditorSession, LONG_JOB, type OpenFile } from "../test/support/editor-session";
import { firstAnswerMs, liveAnswerMs } from "./live";
import { median, timed } from "./timing";

export interface EditorMeasurement {
  readonly name: string;
  readonly medianMs: number;
}

export async function measureEditor(): Promise<EditorMeasurement[]> {
  const session = await EditorSession.start();
  await session.configure({ liveResults: false });
  try {
    return [
      { name: "first answer of a session, 30 lines", medianMs: await firstAnswerMs() },
      { name: "live answer after the last keystroke, 30 lines", medianMs: await liveAnswerMs() },
      await diagnosticsAfterAnEdit(session, 100),
      await diagnosticsAfterAnEdit(session, 1000),
      await diagnosticsAfterAnEdit(session, 10_000),
      await stalenessAfterAnEdit(session, 1000),
      await hoverDuringAJob(session),
      await cancellation(session),
    ];
  } finally {
    await session.stop();
  }
}

/** Each edit brings in an error, or mends it. */
async function diagnosticsAfterAnEdit(session: EditorSession, lines: number): Promise<EditorMeasurement> {
  const file = session.open(longProgram(lines));
  await file.diagnostics();
  const measurement = await measure(
    `diagnostics after an edit, ${lines} lines`,
    lines > 1000 ? 10 : 40,
    (turn) => {
      const [before, after] = turn % 2 === 0 ? ["n - 1", "m - 1"] : ["m - 1", "n - 1"];
      return timed(() => {
        file.replace(before, after);
        return file.diagnostics(
          (found) => found.some(({ code }) => code === "undeclared") === (turn % 2 === 0),
        );
      });
    },
  );
  file.notify("textDocument/didClose");
  return measurement;
}

/** Each edit makes a result stale, or brings it back. */
async function stalenessAfterAnEdit(session: EditorSession, lines: number): Promise<EditorMeasurement> {
  const file = session.open(longProgram(lines));
  await file.click(/Run$/);
  await file.lens(/proved|unknown/);
  const measurement = await measure(`diagnostics after an edit, ${lines} lines with a result`, 40, (turn) =>
    timed(() => {
      file.replace(`n - ${1 + (turn % 2)}`, `n - ${2 - (turn % 2)}`);
      return file.diagnostics();
    }),
  );
  file.notify("textDocument/didClose");
  return measurement;
}

function longProgram(lines: number): string {
  const body = Array.from({ length: lines - 5 }, (_, line) =>
    line % 2 === 0
      ? `  { x := x + ${line}; } [1/3] { y := y + 1; }`
      : `  if (x > ${line}) { y := y + 2 * x; }`,
  );
  const end = ["  n := n - 1;", "}", "find wpe(y) with timeout = 0.1;"];
  return ["var x, y, n: nat;", "while (n > 0) {", ...body, ...end].join("\n");
}

async function hoverDuringAJob(session: EditorSession): Promise<EditorMeasurement> {
  const file = await runningJob(session);
  const measurement = await measure("hover while a job runs", 40, () => timed(() => file.hover("x, y")));
  await file.click(/cancel/);
  return measurement;
}

/** From the click until the lens offers to run again. */
function cancellation(session: EditorSession): Promise<EditorMeasurement> {
  return measure("cancellation", 5, async () => {
    const file = await runningJob(session);
    return timed(() => file.click(/cancel/).then(() => file.lens(/Run$/)));
  });
}

async function runningJob(session: EditorSession): Promise<OpenFile> {
  const file = session.open(LONG_JOB, "pint");
  await file.click(/Run$/);
  await file.lens(/Running: /);
  return file;
}

async function measure(
  name: string,
  turns: number,
  once: (turn: number) => Promise<number>,
): Promise<EditorMeasurement> {
  return { name, medianMs: await median(turns, once) };
}
