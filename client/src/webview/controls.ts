/** The boxes, sliders and menus that choose an initial state and the axes. */
import type { Choice, Exploration } from "../../../server/src/explorer/exploration";
import { button, element } from "./dom";

export class Controls {
  readonly root = element("div", "row");
  private inputs?: HTMLInputElement[];
  private menus: HTMLSelectElement[] = [];
  private sliders = new Map<string, HTMLInputElement>();
  private axes: readonly string[] = [];
  private shape?: string;

  constructor(onChange: (hasNewAxes: boolean) => void) {
    this.root.addEventListener("change", ({ target }) => {
      // Choosing the other axis's variable swaps the two.
      const changed = this.menus.findIndex((menu) => menu === target);
      const other = this.menus[1 - changed];
      if (changed >= 0 && other?.value === this.menus[changed]!.value) other.value = this.axes[changed]!;
      this.axes = this.choice.axes!;
      onChange(changed >= 0);
    });
    this.root.addEventListener("input", ({ target }) => {
      const slid = this.inputs?.find(({ name }) => this.sliders.get(name) === target);
      if (slid) {
        slid.value = (target as HTMLInputElement).value;
        onChange(false);
      }
      this.inputs?.forEach(fitToText);
    });
  }

  get choice(): Choice {
    return {
      axes: this.menus.map(({ value }) => value),
      state: this.inputs?.map(({ name, value }) => ({ name, value })),
    };
  }

  /** They are made anew only for other variables, so that they keep their focus and what is typed in them. */
  show({ variables, axes = [], state, sliders }: Exploration): void {
    const shape = JSON.stringify([variables, Math.max(1, axes.length), state !== undefined]);
    if (shape !== this.shape) {
      this.shape = shape;
      this.menus = (variables.length > 1 ? axes : []).map(() =>
        element("select", "", ...variables.map((name) => new Option(name, name))),
      );
      this.inputs = state?.map(({ name, value }) => Object.assign(element("input", ""), { name, value }));
      this.inputs?.forEach(fitToText);
      this.sliders = new Map(
        state?.map(({ name }) => [
          name,
          Object.assign(element("input", ""), { type: "range", ariaLabel: `Slide ${name}`, hidden: true }),
        ]),
      );
      const menuLabels = this.menus.length > 1 ? ["Across", "Up"] : ["Plot over"];
      this.root.replaceChildren(
        ...(this.inputs ?? []).map((input) =>
          element("label", "", `${input.name} = `, input, " ", this.sliders.get(input.name)),
        ),
        ...this.menus.map((menu, index) => element("label", "", `${menuLabels[index]} `, menu)),
        state ? button("Save samples as CSV", { kind: "saveTable" }) : "",
      );
    }
    for (const { name, value } of sliders ? state! : []) {
      const [slider, range] = [this.sliders.get(name)!, sliders!.find((own) => own.name === name)];
      // A range that changed under the user's hand would make the slider jump.
      if (slider === document.activeElement) continue;
      const [numerator, denominator = 1] = value
        .replace("true", "1")
        .replace("false", "0")
        .split("/")
        .map(Number);
      Object.assign(slider, {
        min: range?.min,
        max: range?.max,
        step: range?.step,
        hidden: !range,
        value: numerator! / denominator,
      });
    }
    this.axes = axes;
    this.menus.forEach((menu, index) => (menu.value = axes[index]!));
  }
}

function fitToText(input: HTMLInputElement): void {
  input.size = Math.max(3, input.value.length + 1);
}
