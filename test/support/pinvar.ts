/** Runs the built command line, in folders that are removed after each test. */
import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";

export const CLI = resolve("dist/cli.js");

/** Without the variables that force colour on or off. */
export const PLAIN_ENVIRONMENT = { ...process.env, FORCE_COLOR: undefined, NO_COLOR: undefined };

export function pinvar(args: readonly string[], options: SpawnSyncOptions = {}) {
  return spawnSync(process.execPath, [CLI, ...args], {
    env: PLAIN_ENVIRONMENT,
    ...options,
    encoding: "utf8",
  });
}

export function folderWith(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "pinvar-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
