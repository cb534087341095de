import { distance } from "fastest-levenshtein";
import { errorAt, replacement, type Diagnostic, type DiagnosticCode, SourceError } from "./diagnostic";
import type { Name } from "./tree";

const LONGEST_WORD_COMPARED = 60;

/** An error for a word that is none of the known ones. It suggests the nearest, if one is near. */
export function unknownWord(
  name: Omit<Name, "kind">,
  known: Iterable<string>,
  code: DiagnosticCode,
  message: string,
): Diagnostic {
  const nearest = nearestWord(name.text, known);
  if (!nearest) return errorAt(name, code, message);
  return errorAt(name, code, `${message} Did you mean \`${nearest}\`?`, [replacement(name, nearest)]);
}

/** Gives back `word`, the canonical spelling of a name, if the table has it. */
export function knownWord(
  name: Name,
  word: string,
  table: ReadonlyMap<string, unknown>,
  code: DiagnosticCode,
  message: string,
): string {
  if (!table.has(word)) throw new SourceError(unknownWord(name, table.keys(), code, message));
  return word;
}

export function nearestWord(word: string, known: Iterable<string>): string | undefined {
  if (word.length > LONGEST_WORD_COMPARED) return undefined;
  const folded = word.toLowerCase();
  let best: string | undefined;
  let least = Math.min(word.length, word.length < 4 ? 2 : 3);
  for (const candidate of known) {
    if (Math.abs(candidate.length - word.length) >= least) continue;
    const edits = editsBetween(folded, candidate.toLowerCase());
    if (edits < least) [best, least] = [candidate, edits];
  }
  return best;
}

/** Two neighbours that change places count as one edit. */
function editsBetween(word: string, other: string): number {
  const edits = distance(word, other);
  if (edits !== 2) return edits;
  const at = word.split("").findIndex((letter, index) => letter !== other[index]);
  return word.slice(0, at) + word[at + 1] + word[at] + word.slice(at + 2) === other ? 1 : 2;
}
