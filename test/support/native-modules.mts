/**
 * Has Node load server/src itself. Through Vitest, each worker waits for 600 transforms, and each call to another
 * module goes through a getter, which slows the engines.
 */
import { build } from "esbuild";
import { rmSync } from "node:fs";
import { relative, resolve } from "node:path";
import type { Plugin } from "vitest/config";

const SOURCE = resolve("server/src");
const COMPILED = resolve(".cache/server");

export const nativeModules: Plugin = {
  name: "native modules",
  enforce: "pre",
  config: () => ({ test: { server: { deps: { external: [/[\\/]\.cache[\\/]server[\\/]/] } } } }),
  configureServer: compile,
  resolveId(path, importer) {
    if (!path.includes("/server/src/") || !importer) return undefined;
    return resolve(COMPILED, `${relative(SOURCE, resolve(importer, "..", path))}.mjs`);
  },
};

/** One module for each file. It is bundled only for the sake of the paths in its imports. */
async function compile(): Promise<void> {
  rmSync(COMPILED, { recursive: true, force: true });
  await build({
    entryPoints: ["server/src/**/*.ts"],
    outdir: COMPILED,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    sourcemap: true,
    plugins: [
      {
        name: "siblings",
        setup: (bundler) =>
          bundler.onResolve({ filter: /^\./ }, ({ path, kind }) =>
            kind === "entry-point" || path.endsWith(".json")
              ? undefined
              : { path: `${path}.mjs`, external: true },
          ),
      },
    ],
  });
}
