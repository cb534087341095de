/** The plots, with the controls that choose what they show. */
import type { Exploration, Picture, Pieces } from "../../../server/src/explorer/exploration";
import { button, element, section, send, typeset } from "./dom";

export class Explorer {
  private readonly outcome = element("div", "", element("p", "muted", "Drawing…"));
  readonly root = element("div", "", this.outcome);
  private axisMenus?: HTMLSelectElement[];

  /** The controls are made once, so that they keep their focus and what is typed in them. */
  show(exploration: Exploration): void {
    const { axes = [], values = [], notes, plots } = exploration;
    if (!this.axisMenus) this.addControls(exploration);
    this.axisMenus!.forEach((menu, index) => (menu.value = axes[index]!));
    this.replaceOutcome(
      ...values.map((value) => element("p", "value", ...typeset(value))),
      ...notes.map((note) => element("p", "note", note)),
      element("div", "plots", ...plots.map(figure)),
    );
  }

  fail(message: string): void {
    this.replaceOutcome(element("p", "note", message));
  }

  private replaceOutcome(...children: HTMLElement[]): void {
    this.outcome.classList.remove("outdated");
    this.outcome.replaceChildren(...children);
  }

  private addControls({ variables, axes = [], state, pieces }: Exploration): void {
    const menus = (variables.length > 1 ? axes : []).map(() =>
      element("select", "", ...variables.map((name) => new Option(name, name))),
    );
    const inputs = (state ?? []).map(({ name, value }) =>
      Object.assign(element("input", ""), { name, value }),
    );
    const menuLabels = menus.length > 1 ? ["Across", "Up"] : ["Plot over"];
    const controls = element(
      "div",
      "row",
      ...inputs.map((input) => element("label", "", `${input.name} = `, input)),
      ...menus.map((menu, index) => element("label", "", `${menuLabels[index]} `, menu)),
      state && button("Save samples as CSV", { kind: "saveTable" }),
    );
    controls.addEventListener("change", () => {
      this.outcome.classList.add("outdated");
      const typed = state && inputs.map(({ name, value }) => ({ name, value }));
      send({ kind: "explore", choice: { axes: menus.map(({ value }) => value), state: typed } });
    });
    this.axisMenus = menus;
    this.root.replaceChildren(
      ...(pieces ? [section("Pieces", element("ul", "pieces", ...branches(pieces)))] : []),
      section(state ? "From an initial state" : "Plots", controls, this.outcome),
    );
  }
}

function figure({ name, title, svg }: Picture): HTMLElement {
  const image = Object.assign(element("img", ""), {
    alt: title,
    src: `data:image/svg+xml,${encodeURIComponent(svg)}`,
  });
  return element(
    "figure",
    "",
    element("figcaption", "row", title, button("Save SVG", { kind: "savePlot", name, svg })),
    image,
  );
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
