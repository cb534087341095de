/** Bundles the result panel's page into dist/panel/, with KaTeX and its fonts. */
import { build, type BuildResult } from "esbuild";

export function buildPanel(): Promise<BuildResult<{ metafile: true }>> {
  return build({
    entryPoints: ["client/src/webview/page.ts", "client/src/webview/page.css"],
    outdir: "dist/panel",
    bundle: true,
    minify: true,
    target: "chrome122",
    // The first format that each font offers is the only one that VS Code needs.
    loader: { ".woff2": "file", ".woff": "empty", ".ttf": "empty" },
    metafile: true,
  });
}
