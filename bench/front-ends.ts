/** Runs a workload through the built command line and language server. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "vscode-languageserver";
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
      const queryLenses = (): Promise<Command[]> => file.lenses(/^(interpolate|find|prove|bound) /);
      const lenses = await queryLenses();
      await Promise.all(
        lenses.map((lens) => session.connection.sendRequest("workspace/executeCommand", lens)),
      );
      await session.until(async () => (await queryLenses()).every(({ title }) => !/^[▶…]/.test(title)));
      file.notify("textDocument/didClose");
    };
    await run(TURNS + 1);
    const ms = await medianTime(TURNS, run);
    await session.stop();
    return { ms, peakMb: memory.peakMb() };
  });
}

const TURNS = 5;

/** The other things that a new process is asked to do, beside an empty one. */
export function measureCommands(geometric: string): Promise<[name: string, ms: number][]> {
  return inScratchFolder(async (folder) => {
    const file = join(folder, "input.prob");
    writeFileSync(file, geometric);
    const calls = {
      "an empty Node process": ["--eval", ""],
      "`check` of Geo0": ["dist/cli.js", "check", file],
      "the same with `--certificate`": ["dist/cli.js", "check", "--certificate", folder, file],
      "the same with `--plot`": ["dist/cli.js", "check", "--plot", folder, file],
      "`fmt` of the examples": ["dist/cli.js", "fmt", "--check", "examples"],
    };
    const rows: [string, number][] = [];
    for (const [name, call] of Object.entries(calls))
      rows.push([name, await medianTime(9, () => spawnSync(process.execPath, call))]);
    return rows;
  });
}

function withSeed(text: string, seed: number): string {
  const seeded = (query: string): string =>
    `${query}${query.includes(" with ") ? "," : " with"} seed = ${seed}`;
  return text.replace(/\b(interpolate|find|prove|bound) [^;]*/g, seeded);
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
