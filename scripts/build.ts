/** Bundles each entry point into dist/, with the WebAssembly solvers and the licence notices beside them. */
import { build, type Plugin } from "esbuild";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { buildPanel } from "./build-panel";
import { licenceNotices } from "./licence-notices";
import { BUNDLE_URL, precompile } from "./precompile";

const ENTRY_POINTS = {
  "cli.bundle": "server/src/cli/main.ts",
  "worker.bundle": "server/src/jobs/worker.ts",
  library: "server/src/library/index.ts",
  "server.bundle": "server/src/lsp/main.ts",
  extension: "client/src/extension.ts",
  svg: "server/src/report/svg.ts",
  "high-precision": "server/src/provers/opaque-terms/high-precision.ts",
  "z3-solver": "server/src/provers/smt/z3-solver.ts",
};

const COPIED_FILES = [
  "node_modules/glpk.js/dist/glpk.wasm",
  "node_modules/z3-solver/build/z3-built.js",
  "node_modules/z3-solver/build/z3-built.wasm",
];

/** An entry point that another one imports stays a file of its own, which is read only when it is needed. */
const entryPointsApart: Plugin = {
  name: "entry points apart",
  setup(bundler) {
    const names = new Map(Object.entries(ENTRY_POINTS).map(([name, file]) => [resolve(file), name]));
    bundler.onResolve({ filter: /\/(main|svg|high-precision|z3-solver)$/ }, ({ path, resolveDir }) => {
      const name = names.get(join(resolveDir, `${path}.ts`));
      return name ? { path: `./${name.replace(".bundle", "")}.js`, external: true } : undefined;
    });
  },
};

async function buildAll(): Promise<void> {
  mkdirSync("dist", { recursive: true });
  const bundling = build({
    entryPoints: ENTRY_POINTS,
    outdir: "dist",
    bundle: true,
    platform: "node",
    target: "node20",
    external: ["vscode", "./z3-built"],
    plugins: [entryPointsApart],
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "bundleUrl" },
    banner: { js: BUNDLE_URL },
    minifyWhitespace: true,
    lineLimit: 200,
    metafile: true,
  });
  for (const file of COPIED_FILES) copyFileSync(file, `dist/${basename(file)}`);
  const builds = await Promise.all([bundling, buildPanel()]);
  await precompile(["cli", "worker", "server"]);
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", licenceNotices(inputs));
}

buildAll().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
