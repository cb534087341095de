/** The pictures of a result, for the panel, the hover and `--plot`. */
import type { Context } from "../core/context";
import { svgOf, type Size } from "../report/svg";
import type { Choice, Exploration, Subject } from "./exploration";
import { exploreExpectation } from "./expectation-plots";
import { exploreInterpolation } from "./interpolant-plots";

export interface ExplorationRequest extends Subject {
  readonly choice?: Choice;
  /** Only the first plot has a small version. */
  readonly size?: Size;
}

export async function explore(
  { problem, answer, choice = {}, size = "full" }: ExplorationRequest,
  context: Context,
): Promise<Exploration> {
  const exploration =
    problem.kind === "interpolation"
      ? exploreInterpolation({ problem, answer }, choice)
      : await exploreExpectation({ problem, answer }, choice, context);
  const plots = size === "small" ? exploration.plots.slice(0, 1) : exploration.plots;
  return {
    ...exploration,
    plots: plots.map((plot) => ({ name: plot.name, title: plot.title, svg: svgOf(plot, size) })),
  };
}
