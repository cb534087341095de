/** Prints one Markdown table of times and peak memory. An argument keeps only the features with that name. */
import { cpus } from "node:os";
import { measureEditor } from "./editor";
import { measureCommandLine, measureCommands, measureLanguageServer, type Measurement } from "./front-ends";
import { memoryOverCycles } from "./live";
import { measureSimulation } from "./simulation";
import { measureDialogues } from "./smt";
import { example, workloads } from "./workloads";

async function main(wanted: string | undefined): Promise<void> {
  const isWanted = (feature: string): boolean => wanted === undefined || wanted === feature;
  console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}\n`);
  printRow(HEADINGS);
  printRow(HEADINGS.map((_, column) => (column < 3 ? "---" : "--:")));
  const geometric = example("loops/geometric.prob", "find E(z);");
  for (const [name, ms] of isWanted("start") ? await measureCommands(geometric) : []) {
    printRow(["start", name, "", ms.toFixed(0), "", "", ""]);
  }
  for (const workload of workloads().filter(({ feature }) => isWanted(feature))) {
    const cold = await measureCommandLine(workload);
    const warm = await measureLanguageServer(workload);
    printRow([workload.feature, workload.input, cold.statuses, ...cellsOf(cold), ...cellsOf(warm)]);
  }
  for (const states of isWanted("simulation") ? [500, 5000] : []) {
    const ms = await measureSimulation(states, 500);
    printRow(["simulation", `Geo0, ${states} states x 500 runs`, "", "", "", ms.toFixed(0), ""]);
  }
  for await (const { name, status, medianMs } of isWanted("smt") ? measureDialogues() : []) {
    printRow(["smt", name, status, "", "", medianMs.toFixed(1), ""]);
  }
  for (const { name, medianMs } of isWanted("editor") ? await measureEditor() : []) {
    printRow(["editor", name, "", "", "", medianMs.toFixed(0), ""]);
  }
  // It takes minutes, so it runs only by name.
  for await (const [cycles, heap, resident] of wanted === "memory" ? memoryOverCycles(4000, 1000) : []) {
    printRow([
      "memory",
      `${cycles} edits and runs, heaps of ${heap.toFixed(0)} MB`,
      "",
      "",
      "",
      "",
      resident.toFixed(0),
    ]);
  }
}

const HEADINGS = ["Feature", "Input", "Status", "Cold, ms", "Cold, MB", "Warm, ms", "Warm, MB"];

function cellsOf({ ms, peakMb }: Measurement): string[] {
  return [ms.toFixed(0), peakMb.toFixed(0)];
}

function printRow(cells: readonly string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

void main(process.argv[2]);
