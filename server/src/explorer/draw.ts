/** The pictures of a result, for the hover and `--plot`. The panel draws its own, to fit its width. */
import type { Context } from "../core/context";
import { drawingOf, SIZES } from "../report/svg";
import type { Picture, Subject } from "./exploration";
import { explore } from "./explore";

export interface DrawingRequest extends Subject {
  /** Only the first plot has a small version. */
  readonly size?: keyof typeof SIZES;
}

export async function draw(
  { size = "full", ...subject }: DrawingRequest,
  context: Context,
): Promise<{ plots: Picture[]; notes: readonly string[] }> {
  const { plots, notes } = await explore(subject, context);
  const drawn = size === "small" ? plots.slice(0, 1) : plots;
  return {
    plots: drawn.map((plot) => ({
      name: plot.name,
      title: plot.title,
      svg: drawingOf(plot, SIZES[size]).svg,
    })),
    notes,
  };
}
