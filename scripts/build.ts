/** Bundles each entry point into dist/, with the WebAssembly solvers beside them. */
import { build } from "esbuild";
import { cpSync, mkdirSync } from "node:fs";
import { basename } from "node:path";

const ENTRY_POINTS: Record<string, string> = {};

const COPIED_FILES = [
  "node_modules/glpk.js/dist/glpk.wasm",
  "node_modules/z3-solver/build/z3-built.js",
  "node_modules/z3-solver/build/z3-built.wasm",
];

mkdirSync("dist", { recursive: true });
for (const file of COPIED_FILES) cpSync(file, `dist/${basename(file)}`);
void build({
  entryPoints: ENTRY_POINTS,
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["vscode", "./z3-built"],
  define: { "import.meta.url": "bundleUrl" },
  banner: { js: 'const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
});
