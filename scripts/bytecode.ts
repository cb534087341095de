/** What the build and the launcher must agree on. */
import { readFileSync } from "node:fs";
import { Script } from "node:vm";

export const BYTECODE_FOLDER = "bytecode";

/** V8 itself checks only its version, its flags and the length of the source. */
export function bytecodeFile(digest: string): string {
  return `${BYTECODE_FOLDER}/${digest}-${process.platform}-${process.arch}-${process.versions.v8}.bin`;
}

/** The script's value is a function that runs the bundle, which is in ASCII. */
export function compileBundle(filename: string, cachedData?: Buffer): Script {
  const source = `(function (require, __filename, __dirname) {${readFileSync(filename, "latin1")}\n})`;
  return new Script(source, { filename, cachedData });
}
