/** Spares each start the compiling of a bundle, and each query that of the functions that it calls first. */
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { BYTECODE_FOLDER, bytecodeFile, compileBundle } from "./bytecode";

/** What stands for `import.meta.url` in CommonJS. */
export const BUNDLE_URL =
  '"use strict";const bundleUrl = require("node:url").pathToFileURL(__filename).href;';

/** For each dist/NAME.bundle.js, writes its bytecode and the launcher dist/NAME.js. */
export async function precompile(names: readonly string[]): Promise<void> {
  rmSync(`dist/${BYTECODE_FOLDER}`, { recursive: true, force: true });
  mkdirSync(`dist/${BYTECODE_FOLDER}`);
  for (const name of names) {
    const file = `${name}.bundle.js`;
    const source = inAscii(readFileSync(`dist/${file}`, "utf8"));
    writeFileSync(`dist/${file}`, source);
    const digest = createHash("sha256").update(source).digest("hex").slice(0, 16);
    writeFileSync(`dist/${bytecodeFile(digest)}`, bytecodeOf(`dist/${file}`));
    await build({
      entryPoints: ["scripts/launcher.ts"],
      outfile: `dist/${name}.js`,
      bundle: true,
      platform: "node",
      define: { BUNDLE: JSON.stringify({ file, digest }), "import.meta.url": "bundleUrl" },
      banner: { js: `#!/usr/bin/env node\n${BUNDLE_URL}` },
    });
  }
}

/** esbuild leaves the characters of regular expressions alone, and one of them doubles the size of the source in memory. */
function inAscii(source: string): string {
  return source.replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function bytecodeOf(path: string): Buffer {
  // The bytecode records V8's flags, so it is written only once they are back to their defaults.
  setFlagsFromString("--no-lazy");
  const script = compileBundle(path);
  setFlagsFromString("--lazy");
  return script.createCachedData();
}
