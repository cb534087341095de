/** A result as Markdown, for hovers. Formulas go in code, and all other text is escaped. */
import { print } from "../algebra/print";
import type { Problem } from "../core/problem";
import type { Result } from "../core/result";
import { explain, headline } from "./explain";
import { duration, plainText, withCode, type Fact, type Phrase } from "./phrase";
import { shortened } from "./summary";

export const RULE = "\n\n---\n\n";

const LONGEST_FORMULA = 1500;
/** VS Code cuts a hover off at 100,000 characters. */
const LARGEST_IMAGE = 60_000;

/** `language` chooses the colours of the answer. */
export function markdownReport(
  problem: Problem,
  result: Result,
  language: string,
  plot?: { title: string; svg: string },
): string {
  const answer = plainText(headline(problem, result));
  const [first, ...others] = explain(problem, result).map(markdownFact);
  // A hover shows only its first lines without scrolling, so the plot comes right after the guarantee.
  const picture = plot && plot.svg.length <= LARGEST_IMAGE && image(plot.title, plot.svg);
  const paragraphs = [
    `**${result.status}** in ${duration(result.ms)}`,
    answer && codeBlock(answer, language),
    [first, picture, ...others].filter(Boolean).join("  \n"),
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

export function markdownFact({ label, phrase }: Fact): string {
  return `**${label}:** ${markdownText(phrase)}`;
}

/** Source text has no backticks, so none can end the block. */
export function codeBlock(source: string, language: string): string {
  return `\`\`\`${language}\n${shortened(source, LONGEST_FORMULA)}\n\`\`\``;
}

/** Undoes the markup of this module, for a client that shows only plain text. */
export function withoutMarkdown(markdown: string): string {
  return markdown.replace(/```.*\n([^`]*)\n```|`([^`]*)`|\\(.)|\*\*/g, "$1$2$3");
}

function image(description: string, svg: string): string {
  const bytes = btoa(Array.from(new TextEncoder().encode(svg), (byte) => String.fromCharCode(byte)).join(""));
  return `![${escaped(description)}](data:image/svg+xml;base64,${bytes})`;
}

function markdownText(phrase: Phrase): string {
  const code = (source: string): string => `\`${shortened(source, LONGEST_FORMULA)}\``;
  return phrase
    .flatMap((part) => (typeof part === "string" ? withCode(part, escaped, code) : code(print(part))))
    .join("");
}

function escaped(text: string): string {
  return text.replace(/[\\`*_[\]<>&~|$]/g, "\\$&");
}
