/** A file with each proved answer written back as a claim, in the place of its query. */
const QUERY =
  /^(?<verb>find|bound|interpolate) (?<subject>.*?)(?<below> from below)?(?<clauses> (?:after|when) .*?)?(?: with .*)?$/;

/** The other queries are left out. Nothing if no claim is left. */
export function withAnswersAsClaims(text: string, results): string | undefined {
  const lines = text.split("\n");
  let count = 0;
  for (const { query, line, status, result, sequence } of results) {
    const parts =
      status === "proved" &&
      !sequence &&
      !/^find (distribution|max|min)\b/.test(query) &&
      QUERY.exec(query)?.groups;
    const relation = parts?.verb === "find" ? "==" : parts?.below ? ">=" : "<=";
    const claim =
      parts?.verb === "interpolate"
        ? `${result} separates ${parts.subject}`
        : `${parts?.subject} ${relation} ${result}`;
    const start = lines.slice(0, line).findLastIndex((own) => /^(find|bound|interpolate|prove)\b/.test(own));
    for (let end = start, isOver = false; !isOver; lines[end++] = "") isOver = lines[end].includes(";");
    if (parts) lines[start] = `prove ${claim}${parts.clauses ?? ""};`;
    if (parts) count++;
  }
  return count > 0 ? lines.join("\n") : undefined;
}
