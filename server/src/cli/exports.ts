/** The files that `--certificate` and `--plot` write. */
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import type { WorkerPool } from "../jobs/pool";
import type { AnsweredQuery, CheckedSource } from "../library/check-source";
import { drawingOptions } from "../library/common-options";
import { fileDiagnostic, type LocatedDiagnostic } from "../library/located-diagnostic";
import { causeOf, STANDARD_INPUT } from "./files";

export interface ExportFolders {
  readonly certificate?: string;
  readonly plot?: string;
}

/**
 * Gives a function that writes a file's exports and adds what went wrong to its diagnostics. Exports lie
 * below their folder as the files lie below their common one, so that two files never share a name.
 */
export function exporter(
  files: readonly string[],
  folders: ExportFolders,
  pool: WorkerPool,
): (path: string, checked: CheckedSource) => Promise<CheckedSource> {
  for (const folder of [folders.certificate, folders.plot]) if (folder !== undefined) makeFolder(folder);
  const root = commonFolder(files.map((file) => resolve(file)));
  return async (path, { diagnostics, answers }) => {
    const name = path === STANDARD_INPUT ? "stdin" : relative(root, resolve(path));
    const removals =
      folders.certificate === undefined ? [] : removeCertificates(join(folders.certificate, name));
    const queriesOnLine = new Map<number, number>();
    const writing = answers.flatMap((answer) => {
      const { line } = answer.place;
      const place = (queriesOnLine.get(line) ?? 0) + 1;
      queriesOnLine.set(line, place);
      const stem = `${name}.${line}${place > 1 ? `-${place}` : ""}`;
      return [
        folders.certificate === undefined
          ? []
          : writeCertificate(join(folders.certificate, stem), answer, pool),
        folders.plot === undefined ? [] : writePlots(join(folders.plot, stem), answer, pool),
      ];
    });
    return { answers, diagnostics: [...diagnostics, ...removals, ...(await Promise.all(writing)).flat()] };
  };
}

/** Those of an earlier run, whose queries may have moved or be proved no longer. */
function removeCertificates(stem: string): LocatedDiagnostic[] {
  const [folder, prefix] = [dirname(stem), basename(stem)];
  try {
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      if (name.replace(/\.\d+(-\d+)?\.smt2$/, "/") === `${prefix}/`) rmSync(join(folder, name));
    }
    return [];
  } catch (error) {
    return [
      fileDiagnostic(folder, "error", "unwritable", `Cannot remove an old certificate: ${causeOf(error)}.`),
    ];
  }
}

async function writeCertificate(
  stem: string,
  { place, problem, result }: AnsweredQuery,
  pool: WorkerPool,
): Promise<LocatedDiagnostic[]> {
  if (result.status !== "proved") return [];
  const { certificateOf } = await import("../library/certificate");
  const title = `${place.file}:${place.line}: ${place.query}`;
  const { script, caveat } = await certificateOf(title, result, problem.options, pool);
  const path = `${stem}.smt2`;
  const failures = write(path, script);
  if (failures.length > 0 || !caveat) return failures;
  return [fileDiagnostic(path, "warning", "partial-certificate", caveat)];
}

async function writePlots(
  stem: string,
  { place, problem, result }: AnsweredQuery,
  pool: WorkerPool,
): Promise<LocatedDiagnostic[]> {
  const warning = (message: string): LocatedDiagnostic[] => [
    fileDiagnostic(
      place.file,
      "warning",
      "no-plot",
      `The query on line ${place.line} has no plot. ${message}`.trim(),
    ),
  ];
  const options = drawingOptions(problem);
  try {
    const { plots, notes } = await pool.run("draw", { problem, answer: result }, options);
    if (plots.length === 0) return warning(notes.join(" "));
    return plots.flatMap(({ name, svg }) => write(`${stem}.${name}.svg`, svg));
  } catch (error) {
    return warning((error as Error).message);
  }
}

function write(path: string, text: string): LocatedDiagnostic[] {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return [];
  } catch (error) {
    return [fileDiagnostic(path, "error", "unwritable", `Cannot write the file: ${causeOf(error)}.`)];
  }
}

/** Before any query runs, so that a wrong name costs no time. */
function makeFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new Error(`Cannot make the folder ${folder}: ${causeOf(error)}.`, { cause: error });
  }
}

function commonFolder(paths: readonly string[]): string {
  let folder = dirname(paths[0]!);
  while (folder !== dirname(folder) && !paths.every((path) => path.startsWith(folder + sep)))
    folder = dirname(folder);
  return folder;
}
