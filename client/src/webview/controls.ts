/** The boxes and menus that choose an initial state and the axes. */
import type { Choice, Exploration } from "../../../server/src/explorer/exploration";
import { button, element } from "./dom";

export class Controls {
  readonly root = element("div", "row");
  private inputs?: HTMLInputElement[];
  private menus: HTMLSelectElement[] = [];
  private axes: readonly string[] = [];
  private shape?: string;

  constructor(onChange: () => void) {
    this.root.addEventListener("change", ({ target }) => {
      // Choosing the other axis's variable swaps the two.
      const changed = this.menus.findIndex((menu) => menu === target);
      const other = this.menus[1 - changed];
      if (changed >= 0 && other?.value === this.menus[changed]!.value) other.value = this.axes[changed]!;
      this.axes = this.choice.axes!;
      onChange();
    });
    this.root.addEventListener("input", () => this.inputs?.forEach(fitToText));
  }

  get choice(): Choice {
    return {
      axes: this.menus.map(({ value }) => value),
      state: this.inputs?.map(({ name, value }) => ({ name, value })),
    };
  }

  /** They are made anew only for other variables, so that they keep their focus and what is typed in them. */
  show({ variables, axes = [], state }: Exploration): void {
    const shape = JSON.stringify([variables, Math.max(1, axes.length), state !== undefined]);
    if (shape !== this.shape) {
      this.shape = shape;
      this.menus = (variables.length > 1 ? axes : []).map(() =>
        element("select", "", ...variables.map((name) => new Option(name, name))),
      );
      this.inputs = state?.map(({ name, value }) => Object.assign(element("input", ""), { name, value }));
      this.inputs?.forEach(fitToText);
      const menuLabels = this.menus.length > 1 ? ["Across", "Up"] : ["Plot over"];
      this.root.replaceChildren(
        ...(this.inputs ?? []).map((input) => element("label", "", `${input.name} = `, input)),
        ...this.menus.map((menu, index) => element("label", "", `${menuLabels[index]} `, menu)),
        state ? button("Save samples as CSV", { kind: "saveTable" }) : "",
      );
    }
    this.axes = axes;
    this.menus.forEach((menu, index) => (menu.value = axes[index]!));
  }
}

function fitToText(input: HTMLInputElement): void {
  input.size = Math.max(3, input.value.length + 1);
}
