/** The plots, with the controls that choose what they show. */
import type { Pieces } from "../../../server/src/explorer/exploration";
import type { ToPage } from "../panel/messages";
import { Controls } from "./controls";
import { element, section, send, typeset } from "./dom";
import { Figure } from "./figure";

let requests = 0;

export class Explorer {
  private readonly controls = new Controls(() => this.ask());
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
  private pending?: { readonly request: number; toSave?: string };

  ask(): void {
    this.pending = { ...this.pending, request: requests++ };
    this.outcome.classList.add("outdated");
    send({ kind: "explore", request: this.pending.request, choice: this.controls.choice });
  }

  receive(message: Extract<ToPage, { request: number }>): void {
    if (message.request !== this.pending?.request) return;
    const { toSave = "" } = this.pending;
    this.pending = undefined;
    this.outcome.classList.remove("outdated");
    if (message.kind === "failure") {
      this.words.replaceChildren(element("p", "note", message.message));
      return this.plots.replaceChildren();
    }
    const { values = [], notes, plots, pieces, state } = message.exploration;
    this.controls.show(message.exploration);
    this.heading.textContent = state ? "From an initial state" : "Plots";
    this.pieces.replaceChildren(
      pieces ? section("Pieces", element("ul", "pieces", ...branches(pieces))) : "",
    );
    this.words.replaceChildren(
      ...values.map((value) => element("p", "value", ...typeset(value))),
      ...notes.map((note) => element("p", "note", note)),
    );
    this.figures = new Map(
      plots.map((plot) => [
        plot.name,
        this.figures.get(plot.name) ?? new Figure(plot, () => this.save(plot.name)),
      ]),
    );
    const roots = [...this.figures.values()].map(({ root }) => root);
    // An element that is put back loses its focus, and a click that has begun on it.
    const isSame = roots.length === this.plots.children.length && roots.every((root) => root.isConnected);
    if (!isSame) this.plots.replaceChildren(...roots);
    for (const plot of plots) this.figures.get(plot.name)!.show(plot);
    this.figures.get(toSave)?.save();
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
