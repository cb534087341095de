/** Answers that follow the typing: how soon they come, and whether the server's memory stays flat under them. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { EditorSession, type OpenFile } from "../test/support/editor-session";
import { median, timed } from "./timing";

const MODEL = `// A sender passes packets over a lossy link, and backs off after each loss.
var delivery: prob;
var packets, attempts, energy: nat;
var acknowledged, awake: bool;

while (packets > 0) {
  acknowledged := false;
  while (!acknowledged) {
    attempts := attempts + 1;
    energy := energy + 1000;
    {
      acknowledged := true;
    } [delivery] {
      {
        energy := energy + 1;
      } [1/2] {
        energy := energy + 2;
      }
    }
  }
  packets := packets - 1;
}

// The radio then idles until it falls asleep.
while (awake) {
  energy := energy + 1;
  { awake := false; } [1/4] { skip; }
}

find wpe(energy);
`;

const SMALL_MODEL = `var n, energy: nat;
while (n > 0) { n := n - 1; { energy := energy + 1000; } [1/2] { skip; } }
find wpe(energy);
`;

/** Of the first query of a session, once the user has read the file for a second. */
export function firstAnswerMs(): Promise<number> {
  return median(5, async () => {
    const session = await EditorSession.start();
    const file = session.open(MODEL);
    await setTimeout(1000);
    const ms = await timed(() => file.click(/Run$/).then(() => file.lens(/proved/)));
    await session.stop();
    return ms;
  });
}

/** From the last keystroke to the lens with the new answer, the pause included. */
export async function liveAnswerMs(): Promise<number> {
  const session = await EditorSession.start();
  const file = await answered(session);
  const ms = await median(30, (turn) => timed(() => edit(file, turn).lens(/proved/)));
  await session.stop();
  return ms;
}

/** The heaps of all threads, and the resident set, in MB after garbage collection. No two cycles ask the same. */
export async function* memoryOverCycles(
  cycles: number,
  every: number,
): AsyncGenerator<[number, number, number]> {
  const folder = mkdtempSync(join(tmpdir(), "pinvar-heap-"));
  const env = {
    HEAP_LOG: join(folder, "log"),
    NODE_OPTIONS: `--require "${resolve("bench/heap-probe.cjs")}"`,
  };
  const session = await EditorSession.start({ nodeArguments: ["--expose-gc"], env });
  await session.configure({ liveResults: false });
  const file = await answered(session, SMALL_MODEL);
  for (let cycle = 1; cycle <= cycles; cycle++) {
    await edit(file, cycle - 1).click(/Stale/);
    await file.lens(/proved/);
    await file.request("textDocument/inlayHint", { range: file.rangeOf(file.text.getText()) });
    if (cycle % every === 0) yield [cycle, ...(await memoryOf(session, env.HEAP_LOG))];
  }
  await session.stop();
  rmSync(folder, { recursive: true });
}

async function memoryOf({ server }: EditorSession, log: string): Promise<[number, number]> {
  writeFileSync(log, "");
  server.kill("SIGUSR2");
  for (;;) {
    await setTimeout(100);
    const [threads, ...lines] = readFileSync(log, "utf8").trim().split("\n");
    if (lines.length === 0 || lines.length < Number(threads)) continue;
    const rows = lines.map((line) => line.split(" ").map((bytes) => Number(bytes) / 2 ** 20));
    return [rows.reduce((total, [heap]) => total + heap!, 0), rows.at(-1)![1]!];
  }
}

async function answered(session: EditorSession, text = MODEL): Promise<OpenFile> {
  const file = session.open(text);
  await file.click(/Run$/);
  await file.lens(/proved/);
  return file;
}

function edit(file: OpenFile, turn: number): OpenFile {
  file.replace(`energy + ${1000 + turn}`, `energy + ${1001 + turn}`);
  return file;
}
