// For a global install from a git URL, npm runs `prepare` without the development dependencies.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!existsSync("node_modules/esbuild")) {
  execSync("npm ci --global=false --location=project --include=dev --ignore-scripts", { stdio: "inherit" });
}
