/** The script of the result panel's page. */
import type { ResultView } from "../../../server/src/lsp/protocol";
import type { ToPage } from "../panel/messages";
import { element, send } from "./dom";
import { Explorer } from "./explorer";
import { answerAndFacts, header, learningRounds, withoutResult } from "./report";

let explorer = new Explorer();

addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.kind === "exploration") explorer.show(data.exploration);
  else if (data.kind === "failure") explorer.fail(data.message);
  else if (data.kind === "view") {
    explorer = new Explorer();
    document.body.replaceChildren(page(data.view));
  }
});
send({ kind: "ready" });

function page(view: ResultView | null): HTMLElement {
  if (!view) return element("main", "muted", "This query is no longer in an open file.");
  const { report } = view;
  if (!report) return element("main", "", header(view), withoutResult(view));
  return element("main", "", header(view), answerAndFacts(report), explorer.root, learningRounds(report));
}
