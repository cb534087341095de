/** The page is built of elements and text nodes, never of markup, so a user's text stays text. */
import { render } from "katex";
import type { Code, Formula, TypesetPhrase } from "../../../server/src/report/typeset";
import type { FromPage } from "../panel/messages";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

type Child = Node | string | undefined | false;

/** A longer formula is easier to read, and far quicker to show, as source text. */
const LONGEST_TYPESET = 4000;

const host = acquireVsCodeApi();

export function send(message: FromPage): void {
  host.postMessage(message);
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child !== undefined && child !== false));
  return made;
}

/** A click sends the message, or calls the function. */
export function button(label: string, action: FromPage | (() => void)): HTMLElement {
  const made = element("button", "", label);
  made.addEventListener("click", () => (typeof action === "function" ? action() : send(action)));
  return made;
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return element("section", "", element("h2", "", title), ...children);
}

export function typeset(phrase: TypesetPhrase, style: "text" | "display" = "text"): Child[] {
  return phrase.map((part) => (typeof part === "string" ? part : mathematics(part, style)));
}

function mathematics({ latex, source }: Code & Partial<Formula>, style: string): HTMLElement {
  if (latex === undefined || source.length > LONGEST_TYPESET) return element("code", "", source);
  const made = element("span", "formula");
  made.title = source;
  render(`\\${style}style ${latex}`, made, { throwOnError: false, strict: false });
  return made;
}
