/** The script of the result panel's page. */
import type { ResultView } from "../../../server/src/lsp/protocol";
import type { ToPage } from "../panel/messages";
import { element, send } from "./dom";
import { Explorer } from "./explorer";
import { answerAndFacts, header, learningRounds, proofOutline } from "./report";

/** The last result stays, dimmed, while its query is edited or runs again. So do the controls of its plots. */
class Page {
  readonly explorer = new Explorer();
  private readonly top = element("div", "");
  private readonly report = element("div", "");
  private readonly proof = element("div", "");
  private readonly rounds = element("div", "");
  private readonly result = element("div", "", this.report, this.proof, this.explorer.root, this.rounds);
  private last?: ResultView;
  private run?: number;

  constructor() {
    this.result.hidden = true;
    document.body.replaceChildren(element("main", "", this.top, this.result));
  }

  show(view: ResultView | null): void {
    this.last = view ?? this.last;
    const hadFocus = this.top.contains(document.activeElement);
    this.top.replaceChildren(...header(this.last, view !== null));
    if (hadFocus) this.top.querySelector("button")?.focus();
    const report = this.last?.report;
    this.result.classList.toggle("outdated", !report);
    if (report && view) this.proof.replaceChildren(proofOutline(report, view.loops) ?? "");
    if (!report || this.last!.run === this.run) return;
    this.run = this.last!.run;
    this.result.hidden = false;
    this.report.replaceChildren(answerAndFacts(report));
    this.rounds.replaceChildren(learningRounds(report) ?? "");
    this.explorer.ask();
  }
}

let page = new Page();

addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.kind === "reset") page = new Page();
  else if (data.kind === "view") page.show(data.view);
  else page.explorer.receive(data);
});
send({ kind: "ready" });
