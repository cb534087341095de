import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const HEADING = `Pinvar is licensed under GPL-3.0-only; see LICENSE. Its bundles contain the libraries below.
The source of each is in the npm package of the same name and version, or in the repository that it names.`;

/** The licence and notice files of every package that one of these files belongs to. */
export function licenceNotices(bundledFiles: readonly string[]): string {
  const folders = new Set(
    bundledFiles.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  );
  return `${[HEADING, ...[...folders].map(noticeOf).sort()].join(`\n\n${"=".repeat(80)}\n\n`)}\n`;
}

function noticeOf(folder: string): string {
  const { name, version, license, repository } = JSON.parse(
    readFileSync(join(folder, "package.json"), "utf8"),
  );
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying|thirdpartynotices)(\.|$)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`${name} ${version} (${license})\n${repository?.url ?? repository ?? ""}`.trim(), ...texts].join(
    "\n\n",
  );
}
