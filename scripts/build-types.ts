/** Writes the declarations of the library's public types into dist/types/. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { transpileDeclaration } from "typescript";

const PUBLIC_MODULES = ["library/index", "report/records"];

for (const name of PUBLIC_MODULES) {
  const { outputText } = transpileDeclaration(readFileSync(`server/src/${name}.ts`, "utf8"), {});
  mkdirSync(dirname(`dist/types/${name}`), { recursive: true });
  writeFileSync(`dist/types/${name}.d.ts`, outputText);
}
