/** Bundles each entry point into dist/, with the WebAssembly solvers beside them. */
import { build, type Plugin } from "esbuild";
import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import { basename } from "node:path";
import "./build-panel";

const ENTRY_POINTS = {
  cli: "server/src/cli/main.ts",
  worker: "server/src/jobs/worker.ts",
  server: "server/src/lsp/main.ts",
  extension: "client/src/extension.ts",
  svg: "server/src/report/svg.ts",
};

const COPIED_FILES = [
  "node_modules/glpk.js/dist/glpk.wasm",
  "node_modules/z3-solver/build/z3-built.js",
  "node_modules/z3-solver/build/z3-built.wasm",
];

/** ECharts stays in a bundle of its own, so that a worker reads it only to draw. */
const plotsApart: Plugin = {
  name: "plots apart",
  setup: (bundler) =>
    bundler.onResolve({ filter: /\/report\/svg$/ }, () => ({ path: "./svg.js", external: true })),
};

mkdirSync("dist", { recursive: true });
for (const file of COPIED_FILES) copyFileSync(file, `dist/${basename(file)}`);
build({
  entryPoints: Object.fromEntries(Object.entries(ENTRY_POINTS).filter(([, file]) => existsSync(file))),
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["vscode", "./z3-built"],
  plugins: [plotsApart],
  define: { "import.meta.url": "bundleUrl" },
  banner: { js: '"use strict";const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
}).catch(() => (process.exitCode = 1));
