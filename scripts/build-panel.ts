/** Bundles the result panel's page into dist/panel/, with KaTeX and its fonts. */
import { build } from "esbuild";

build({
  entryPoints: ["client/src/webview/page.ts", "client/src/webview/page.css"],
  outdir: "dist/panel",
  bundle: true,
  minify: true,
  target: "chrome122",
  // The first format that each font offers is the only one that VS Code needs.
  loader: { ".woff2": "file", ".woff": "empty", ".ttf": "empty" },
}).catch(() => (process.exitCode = 1));
