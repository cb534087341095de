/** Runs a workload through the built command line and language server. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Report } from "../server/src/report/records";
import { EditorSession } from "../test/support/editor-session";
import { medianTime } from "./timing";
import type { Workload } from "./workloads";

export interface Measurement {
  readonly ms: number;
  readonly peakMb: number;
}

/** A new process each time, from its start to its end. */
export function measureCommandLine({
  language,
  text,
}: Workload): Promise<Measurement & { statuses: string }> {
  return inScratchFolder(async (folder, memory) => {
    const file = join(folder, `input.${language}`);
    writeFileSync(file, text);
    let output = "";
    const ms = await medianTime(TURNS, () => {
      const call = [...memory.nodeArguments, "dist/cli.js", "check", "--json", file];
      output = spawnSync(process.execPath, call, { encoding: "utf8" }).stdout;
    });
    const { results, diagnostics } = JSON.parse(output) as Report;
    const statuses = [...results.map(({ status }) => status), ...diagnostics.map(({ code }) => code)];
    return { ms, peakMb: memory.peakMb(), statuses: [...new Set(statuses)].join(", ") };
  });
}

/** One server, from opening the file until every lens shows a result. Each turn has a seed of its own, so none is cached. */
export function measureLanguageServer({ language, text }: Workload): Promise<Measurement> {
  return inScratchFolder(async (_, memory) => {
    const session = await EditorSession.start({ nodeArguments: memory.nodeArguments });
    const run = async (seed: number): Promise<void> => {
      const file = session.open(withSeed(text, seed), language);
      const lenses = await file.lenses();
      await Promise.all(
        lenses.map((lens) => session.connection.sendRequest("workspace/executeCommand", lens)),
      );
      await session.until(async () => (await file.lenses()).every(({ title }) => !/^[▶…]/.test(title)));
      file.notify("textDocument/didClose");
    };
    await run(TURNS + 1);
    const ms = await medianTime(TURNS, run);
    await session.stop();
    return { ms, peakMb: memory.peakMb() };
  });
}

const TURNS = 5;

function withSeed(text: string, seed: number): string {
  const seeded = (query: string): string =>
    `${query}${query.includes(" with ") ? "," : " with"} seed = ${seed}`;
  return text.replace(/\b(interpolate|find|prove) [^;]*/g, seeded);
}

interface MemoryProbe {
  /** They make a process write down its peak resident memory as it ends. */
  readonly nodeArguments: readonly string[];
  readonly peakMb: () => number;
}

async function inScratchFolder<T>(action: (folder: string, memory: MemoryProbe) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "pinvar-bench-"));
  const [probe, record] = [join(folder, "probe.cjs"), join(folder, "peak")];
  writeFileSync(
    probe,
    `process.on("exit", () => require("node:fs").writeFileSync(${JSON.stringify(record)}, String(process.resourceUsage().maxRSS)));`,
  );
  try {
    return await action(folder, {
      nodeArguments: ["--require", probe],
      peakMb: () => Number(readFileSync(record, "utf8")) / 1024,
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
