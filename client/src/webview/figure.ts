/** One plot, drawn to the width that the panel gives it, so that its text keeps its size. It zooms and pans. */
import type { Pair, Plot, Window } from "../../../server/src/report/plot";
import { drawingOf, SIZES, type Drawing } from "../../../server/src/report/svg";
import { button, element, send } from "./dom";

const ZOOM = 1.5;
const PAN = 0.1;
const MIDDLE: Pair = [0.5, 0.5];
const HELP = "Drag or use the arrow keys to pan. Zoom with + and -, or Ctrl and the wheel. 0 resets.";

export class Figure {
  private readonly title = element("span", "");
  private readonly image = Object.assign(element("img", ""), { tabIndex: 0, draggable: false, title: HELP });
  readonly root: HTMLElement;
  /** Where the user has zoomed or panned to. */
  window?: Window;
  private drawing?: Drawing;
  private width = 0;

  constructor(
    private plot: Plot,
    { onSave, onMove }: { onSave: () => void; onMove: () => void },
  ) {
    const move = (window: Window | undefined): void => {
      this.window = window;
      this.draw();
      onMove();
    };
    const keys = new Map<string, () => void>([
      ["+", () => move(this.moved(1 / ZOOM, MIDDLE))],
      ["=", () => move(this.moved(1 / ZOOM, MIDDLE))],
      ["-", () => move(this.moved(ZOOM, MIDDLE))],
      ["0", () => move(undefined)],
      ["ArrowLeft", () => move(this.moved(1, MIDDLE, [-PAN, 0]))],
      ["ArrowRight", () => move(this.moved(1, MIDDLE, [PAN, 0]))],
      ["ArrowDown", () => move(this.moved(1, MIDDLE, [0, -PAN]))],
      ["ArrowUp", () => move(this.moved(1, MIDDLE, [0, PAN]))],
    ]);
    const tool = (sign: string, name: string, key: string): HTMLElement =>
      Object.assign(button(sign, keys.get(key)!), { title: name, ariaLabel: name });
    const tools = [tool("+", "Zoom in", "+"), tool("−", "Zoom out", "-"), tool("↺", "Reset the view", "0")];
    this.root = element(
      "figure",
      "",
      element("figcaption", "row", this.title, ...tools, button("Save SVG", onSave)),
      this.image,
    );

    this.image.addEventListener("keydown", (event) => {
      if (!keys.has(event.key) || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      keys.get(event.key)!();
    });
    // The bare wheel scrolls the page.
    this.image.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      move(this.moved(ZOOM ** Math.max(-1, Math.min(1, event.deltaY / 100)), this.sharesAt(event)));
    });
    let grip: Pair = MIDDLE;
    this.image.addEventListener("pointerdown", (event) => {
      this.image.setPointerCapture(event.pointerId);
      grip = this.sharesAt(event);
    });
    this.image.addEventListener("pointermove", (event) => {
      if (!this.image.hasPointerCapture(event.pointerId)) return;
      const [last, now] = [grip, (grip = this.sharesAt(event))];
      move(this.moved(1, MIDDLE, [last[0] - now[0], last[1] - now[1]]));
    });
    new ResizeObserver(() => {
      if (this.root.clientWidth !== this.width) requestAnimationFrame(() => this.draw());
    }).observe(this.root);
  }

  /** Whether a plot of the plane has regions, which are traced for one window. */
  get isTraced(): boolean {
    return this.plot.name === "regions";
  }

  show(plot: Plot): void {
    if (plot.x.label !== this.plot.x.label || plot.y.label !== this.plot.y.label) this.window = undefined;
    this.plot = plot;
    this.title.textContent = this.image.alt = plot.title;
    this.draw();
  }

  save(): void {
    send({ kind: "savePlot", name: this.plot.name, svg: drawingOf(this.framed(), SIZES.full).svg });
  }

  private framed(): Plot {
    const { plot, window } = this;
    return window
      ? { ...plot, x: { ...plot.x, range: window[0] }, y: { ...plot.y, range: window[1] } }
      : plot;
  }

  /** Scaled about a point and shifted, both given as shares of the axes. */
  private moved(scale: number, centre: Pair, shift: Pair = [0, 0]): Window {
    const along = (axis: 0 | 1): Pair => {
      const [low, high] = (this.window ?? this.drawing!.window)[axis];
      const start = low + (high - low) * (centre[axis] * (1 - scale) + shift[axis]);
      return [start, start + (high - low) * scale];
    };
    return [along(0), along(1)];
  }

  private sharesAt({ offsetX, offsetY }: MouseEvent): Pair {
    const [[left, right], [bottom, top]] = this.drawing!.frame;
    return [(offsetX - left) / (right - left), (offsetY - bottom) / (top - bottom)];
  }

  private draw(): void {
    const width = (this.width = this.root.clientWidth);
    if (width === 0) return;
    const height = Math.max(260, Math.round((width * SIZES.full.height) / SIZES.full.width));
    this.drawing = drawingOf(this.framed(), { ...SIZES.full, width, height });
    Object.assign(this.image, {
      width,
      height,
      src: `data:image/svg+xml,${encodeURIComponent(this.drawing.svg)}`,
    });
  }
}
