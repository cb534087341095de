/** The parts of the page that a result's words and formulas fill. */
import type { LoopPlace, ResultView } from "../../../server/src/lsp/protocol";
import type { TypesetFact, TypesetReport } from "../../../server/src/report/typeset";
import { button, element, section, typeset } from "./dom";

export function header(view: ResultView | undefined, isOpen: boolean): HTMLElement[] {
  const closed = element("p", "muted", "This query is no longer in an open file.");
  if (!view) return [closed];
  const { query, state, report } = view;
  const action =
    state === "running"
      ? button("Cancel", { kind: "cancel" })
      : button(state === "idle" ? "Run" : "Run again", { kind: "run" });
  const line = element(
    "header",
    "",
    element("span", `status ${state}`, state === "idle" ? "not run" : state),
    element("code", "query", query),
    report && element("span", "muted", report.duration),
    isOpen && action,
  );
  const stale = element("p", "muted", "The text has changed since this query ran.");
  return [line, ...(!isOpen ? [closed] : state === "stale" ? [stale] : [])];
}

export function answerAndFacts({ headline, answer, facts }: TypesetReport): HTMLElement {
  return element(
    "section",
    "",
    headline.length > 0 && element("div", "headline", ...typeset(headline, "display")),
    element(
      "div",
      "row",
      answer && button("Copy as text", { kind: "copy", text: answer.source }),
      answer && button("Copy as LaTeX", { kind: "copy", text: answer.latex }),
    ),
    factList(facts),
  );
}

/** Each loop links to its place in the text. */
export function proofOutline(
  { outline, steps }: TypesetReport,
  loops: readonly LoopPlace[] = [],
): HTMLElement | undefined {
  if (outline.length + steps.length === 0) return undefined;
  const items = loops.map(({ header, range, depth }, loop) => {
    const link = button(header, { kind: "reveal", loop });
    link.className = "link";
    const { facts } = outline[loop]!;
    const body = facts.length > 0 ? factList(facts) : element("p", "muted", "No invariant.");
    const item = element("li", "", link, element("span", "muted", ` line ${range.start.line + 1}`), body);
    item.style.marginLeft = `${1.5 * depth}em`;
    return item;
  });
  const conditions = element("ol", "rounds", ...steps.map((step) => element("li", "", step)));
  return section(
    "Proof",
    element("ul", "outline", ...items),
    steps.length > 0 && element("details", "", element("summary", "", "Verification conditions"), conditions),
  );
}

function factList(facts: readonly TypesetFact[]): HTMLElement {
  const rows = facts.flatMap(({ label, phrase }) => [
    element("dt", "", label),
    element("dd", "", ...typeset(phrase)),
  ]);
  return element("dl", "", ...rows);
}

export function learningRounds({ rounds }: TypesetReport): HTMLElement | undefined {
  if (rounds.length === 0) return undefined;
  const items = rounds.map(({ candidate, outcome, loss }) =>
    element(
      "li",
      "",
      ...typeset(candidate ? [candidate, ": "] : []),
      outcome,
      loss && element("span", "muted", ` (loss ${loss})`),
    ),
  );
  return section("Rounds of learning", element("ol", "rounds", ...items));
}
