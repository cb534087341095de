/** Finds and reads the files that a call names. */
import { createReadStream, readdirSync, realpathSync, statSync } from "node:fs";
import { extname, join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { distinctBy } from "../algebra/collections";
import { LimitExceeded, LIMITS } from "../core/limits";
import type { Source } from "../library/check-source";
import { fileDiagnostic, type LocatedDiagnostic } from "../library/located-diagnostic";
import { LANGUAGES, type Language } from "../language/syntax/source";

export const STANDARD_INPUT = "-";

/** No character takes more bytes in UTF-8 for each of its UTF-16 code units. */
const MOST_BYTES = 3 * LIMITS.fileCharacters.most;

/** Each file once, in the order given. A folder without source files stays, for `readSource` to refuse. */
export function filesUnder(paths: readonly string[]): string[] {
  return distinctBy(paths.flatMap(expand), resolve);
}

function languageOf(path: string): Language | undefined {
  return LANGUAGES.find((language) => extname(path).toLowerCase() === `.${language}`);
}

export async function readSource(
  path: string,
  otherLanguage: Language | undefined,
  decoder = new TextDecoder(),
): Promise<Source | LocatedDiagnostic> {
  const file = nameOf(path);
  if (isFolder(path) && sourcesIn(path, new Set()).length === 0) {
    return fileDiagnostic(file, "error", "no-files", "This folder holds no .pint, .prob or .pgcl file.");
  }
  const text = await readText(path, decoder);
  if (typeof text !== "string") return text;
  const language = languageOf(path) ?? otherLanguage;
  if (language) return { file, text, language };
  const message = /\.smt2?$/i.test(path)
    ? "This is an SMT-LIB script: use `pinvar smt`."
    : "The name does not end in .pint, .prob or .pgcl. Say which language it is with --language.";
  return fileDiagnostic(file, "error", "unknown-language", message);
}

export async function readText(
  path: string,
  decoder = new TextDecoder(),
): Promise<string | LocatedDiagnostic> {
  try {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of path === STANDARD_INPUT ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MOST_BYTES) throw new LimitExceeded("fileCharacters");
    }
    return decoder.decode(Buffer.concat(chunks));
  } catch (error) {
    if (error instanceof LimitExceeded) return fileDiagnostic(nameOf(path), "error", "limit", error.message);
    return fileDiagnostic(nameOf(path), "error", "unreadable", `Cannot read the file: ${causeOf(error)}.`);
  }
}

export function nameOf(path: string): string {
  return path === STANDARD_INPUT ? "<stdin>" : path;
}

/** Such as "permission denied". */
export function causeOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

function expand(path: string): string[] {
  const found = isFolder(path) ? sourcesIn(path, new Set()).sort() : [];
  return found.length > 0 ? found : [path];
}

/** Glob libraries skip dangling links and closed folders in silence. Here they stay, for `readSource` to refuse. */
function sourcesIn(path: string, visited: Set<string>): string[] {
  try {
    if (!statSync(path).isDirectory()) return languageOf(path) ? [path] : [];
    if (visited.size === visited.add(realpathSync(path)).size) return [];
    return readdirSync(path)
      .filter((name) => !name.startsWith(".") && name !== "node_modules")
      .flatMap((name) => sourcesIn(join(path, name), visited));
  } catch {
    return [path];
  }
}

function isFolder(path: string): boolean {
  try {
    return path !== STANDARD_INPUT && statSync(path).isDirectory();
  } catch {
    // Reading it will say what is wrong.
    return false;
  }
}
