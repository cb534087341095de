/** The plots, with the controls that choose what they show. */
import type { Pieces } from "../../../server/src/explorer/exploration";
import type { Plot } from "../../../server/src/report/plot";
import type { ToPage } from "../panel/messages";
import { Controls } from "./controls";
import { element, section, send, typeset } from "./dom";
import { Figure } from "./figure";

let requests = 0;

export class Explorer {
  private readonly controls = new Controls((hasNewAxes) => {
    if (hasNewAxes) for (const figure of this.figures.values()) figure.window = undefined;
    this.askNext();
  });
  private readonly pieces = element("div", "");
  private readonly heading = element("h2", "", "Plots");
  private readonly words = element("div", "", element("p", "muted", "Drawing…"));
  private readonly plots = element("div", "plots");
  private readonly outcome = element("div", "", this.words, this.plots);
  readonly root = element(
    "div",
    "",
    this.pieces,
    element("section", "", this.heading, this.controls.root, this.outcome),
  );
  private figures = new Map<string, Figure>();
  /** The request that is under way, and the plot to save once it is answered. */
  private pending?: { readonly request: number; toSave?: string; isOvertaken?: boolean };

  ask(): void {
    this.pending = { toSave: this.pending?.toSave, request: requests++ };
    const window = [...this.figures.values()].find(({ isTraced }) => isTraced)?.window;
    send({ kind: "explore", request: this.pending.request, choice: { ...this.controls.choice, window } });
    this.outcome.ariaBusy = "true";
  }

  receive(message: Extract<ToPage, { request: number }>): void {
    if (message.request !== this.pending?.request) return;
    const { toSave = "", isOvertaken } = this.pending;
    this.outcome.ariaBusy = "false";
    if (isOvertaken) this.ask();
    else this.pending = undefined;
    if (message.kind === "failure") {
      this.words.replaceChildren(element("p", "note", message.message));
      return this.plots.replaceChildren();
    }
    const { values = [], notes, plots, pieces, state } = message.exploration;
    if (!isOvertaken) this.controls.show(message.exploration);
    this.heading.textContent = state ? "From an initial state" : "Plots";
    this.pieces.replaceChildren(
      pieces ? section("Pieces", element("ul", "pieces", ...branches(pieces))) : "",
    );
    this.words.replaceChildren(
      ...values.map((value) => element("p", "value", ...typeset(value))),
      ...notes.map((note) => element("p", "note", note)),
    );
    this.figures = new Map(
      plots.map((plot) => [plot.name, this.figures.get(plot.name) ?? this.figureOf(plot)]),
    );
    const roots = [...this.figures.values()].map(({ root }) => root);
    // An element that is put back loses its focus, and a click that has begun on it.
    const isSame = roots.length === this.plots.children.length && roots.every((root) => root.isConnected);
    if (!isSame) this.plots.replaceChildren(...roots);
    for (const plot of plots) this.figures.get(plot.name)!.show(plot);
    if (!isOvertaken) this.figures.get(toSave)?.save();
  }

  /** A slider moves faster than runs are simulated, so only its last value waits. */
  private askNext(): void {
    if (this.pending) this.pending.isOvertaken = true;
    else this.ask();
  }

  private figureOf(plot: Plot): Figure {
    const figure: Figure = new Figure(plot, {
      onSave: () => this.save(plot.name),
      onMove: () => figure.isTraced && this.askNext(),
    });
    return figure;
  }

  /** Leaving a box for the button has just asked for the plot of what was typed there. */
  private save(name: string): void {
    if (this.pending) this.pending.toSave = name;
    else this.figures.get(name)!.save();
  }
}

function branches(pieces: Pieces): HTMLElement[] {
  if ("value" in pieces) return [element("li", "", ...typeset([pieces.value]))];
  const branch = (part: Pieces, label: HTMLElement): HTMLElement =>
    "value" in part
      ? element("li", "", element("span", "leaf", ...typeset([part.value])), label)
      : element("li", "", label, element("ul", "", ...branches(part)));
  return [
    branch(pieces.whenTrue, element("span", "muted", ...typeset(["where ", pieces.condition]))),
    branch(pieces.whenFalse, element("span", "muted", "elsewhere")),
  ];
}
