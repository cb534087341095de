import { readFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";

const HEADING = `Pinvar is licensed under GPL-3.0-only; see LICENSE. Its bundles contain the libraries below.
The source of each is in the npm package of the same name and version, or in the repository that it names.`;

/** The licence and notice files of every package that one of these files belongs to. */
export function licenceNotices(bundledFiles: readonly string[]): string {
  const folders = new Set(
    bundledFiles.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  );
  return `${[HEADING, ...[...new Set([...folders].map(noticeOf))].sort()].join(`\n\n${"=".repeat(80)}\n\n`)}\n`;
}

function noticeOf(folder: string): string {
  const { name, version, license, repository } = JSON.parse(
    readFileSync(join(folder, "package.json"), "utf8"),
  );
  const texts = globSync("{licen[cs]e,notice,copying,thirdpartynotices}{,.*,s/*}", {
    cwd: folder,
    caseSensitiveMatch: false,
    expandDirectories: false,
  })
    .sort()
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`${name} ${version} (${license})\n${repository?.url ?? repository ?? ""}`.trim(), ...texts].join(
    "\n\n",
  );
}
