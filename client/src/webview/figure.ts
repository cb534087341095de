/** One plot, drawn to the width that the panel gives it, so that its text keeps its size. */
import type { Plot } from "../../../server/src/report/plot";
import { SIZES, svgOf } from "../../../server/src/report/svg";
import { button, element, send } from "./dom";

export class Figure {
  private readonly title = element("span", "");
  private readonly image = element("img", "");
  readonly root: HTMLElement;
  private width = 0;

  constructor(
    private plot: Plot,
    onSave: () => void,
  ) {
    const caption = element("figcaption", "row", this.title, button("Save SVG", onSave));
    this.root = element("figure", "", caption, this.image);
    new ResizeObserver(() => {
      if (this.root.clientWidth !== this.width) requestAnimationFrame(() => this.draw());
    }).observe(this.root);
  }

  show(plot: Plot): void {
    this.plot = plot;
    this.title.textContent = this.image.alt = plot.title;
    this.draw();
  }

  save(): void {
    send({ kind: "savePlot", name: this.plot.name, svg: svgOf(this.plot, SIZES.full) });
  }

  private draw(): void {
    const width = (this.width = this.root.clientWidth);
    if (width === 0) return;
    const height = Math.max(260, Math.round((width * SIZES.full.height) / SIZES.full.width));
    const svg = svgOf(this.plot, { ...SIZES.full, width, height });
    Object.assign(this.image, { width, height, src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  }
}
