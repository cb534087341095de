/** Draws a plot with ECharts. The background is clear, and the colours suit light and dark pages alike. */
import type { CustomSeriesRenderItemAPI, CustomSeriesRenderItemReturn, SeriesOption } from "echarts";
import { CustomChart, LineChart, ScatterChart } from "echarts/charts";
import { GridComponent, LegendComponent } from "echarts/components";
import { init, use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import { decimal } from "../core/words";
import { thinned, type Axis, type Pair, type Plot, type Series, type Window } from "./plot";
import { shortened } from "./summary";

use([CustomChart, LineChart, ScatterChart, GridComponent, LegendComponent, SVGRenderer]);

export interface Size {
  readonly width: number;
  readonly height: number;
  readonly fontSize: number;
  readonly mostSamples: number;
  readonly dot: number;
}

export const SIZES = {
  full: { width: 520, height: 360, fontSize: 12, mostSamples: 400, dot: 3 },
  small: { width: 230, height: 160, fontSize: 9, mostSamples: 80, dot: 2 },
} satisfies Record<string, Size>;

const INK = "#84888e";
const GRID_LINE = "rgba(132, 136, 142, 0.18)";
const LONGEST_LABEL = 40;

export interface Drawing {
  readonly svg: string;
  readonly window: Window;
  /** The pixels at the ends of the two axes. */
  readonly frame: Window;
}

export function drawingOf({ x, y, series }: Plot, size: Size): Drawing {
  const { width, height, fontSize } = size;
  const chart = init(null, null, { renderer: "svg", ssr: true, width, height });
  const textStyle = { color: INK, fontSize, fontFamily: "sans-serif" };
  const labels = [...new Set(series.map(({ label }) => labelText(label)))];
  const legendRows = Math.ceil(
    (labels.reduce((sum, { length }) => sum + 0.55 * length + 2.5, 0) * fontSize) / width,
  );
  const [left, right] = [5.5 * fontSize, width - 1.5 * fontSize];
  const [top, bottom] = [(legendRows * 1.8 + 1.2) * fontSize, height - 3.5 * fontSize];
  chart.setOption({
    animation: false,
    textStyle,
    legend: { top: 0, textStyle, itemWidth: fontSize + 2, itemHeight: fontSize - 2 },
    grid: { top, left, right: width - right, bottom: height - bottom },
    xAxis: axisOption(x, fontSize),
    yAxis: axisOption(y, fontSize),
    series: series.flatMap((one) =>
      seriesOptions(one, size).map((option) => ({
        name: labelText(one.label),
        color: one.colour,
        silent: true,
        clip: true,
        emphasis: { disabled: true },
        ...option,
      })),
    ),
  });
  const svg = chart.renderToSVGString();
  const [low, high] = [
    [left, bottom],
    [right, top],
  ].map((pixel) => chart.convertFromPixel({ gridIndex: 0 }, pixel));
  chart.dispose();
  return {
    svg,
    window: [
      [low![0]!, high![0]!],
      [low![1]!, high![1]!],
    ],
    frame: [
      [left, right],
      [bottom, top],
    ],
  };
}

/** ECharts keys plain objects by label, so that one such as `__proto__` would corrupt every object. */
function labelText(label: string): string {
  return label in Object.prototype ? `${label} ` : shortened(label, LONGEST_LABEL);
}

function axisOption({ label, range, isInteger }: Axis, fontSize: number): object {
  return {
    type: "value",
    name: labelText(label),
    nameLocation: "middle",
    nameGap: 2 * fontSize,
    nameTextStyle: { color: INK },
    scale: true,
    min: range?.[0],
    max: range?.[1],
    minInterval: isInteger ? 1 : undefined,
    axisLine: { show: true, onZero: false, lineStyle: { color: INK } },
    axisLabel: {
      color: INK,
      fontSize,
      hideOverlap: true,
      formatter: (value: number) => decimal(value, 8),
      // The ends of a given range are no round numbers.
      ...(range && { showMinLabel: false, showMaxLabel: false }),
    },
    splitLine: { lineStyle: { color: GRID_LINE } },
  };
}

function seriesOptions(series: Series, size: Size): SeriesOption[] {
  const { mostSamples, dot } = size;
  const rows = (items: readonly (readonly number[])[]): number[][] => items.map((item) => [...item]);
  switch (series.kind) {
    case "samples": {
      // A large series is one path, which keeps the file small.
      const data = rows(thinned(series.points, mostSamples));
      return [{ type: "scatter", symbolSize: dot, large: true, largeThreshold: 1, data }];
    }
    case "marker":
      return [
        {
          type: "scatter",
          symbol: "diamond",
          symbolSize: 4 * dot,
          z: 5,
          itemStyle: { opacity: 1 },
          data: rows(series.points),
        },
      ];
    case "line":
    case "steps":
      return [
        {
          type: "line",
          symbol: series.points.length === 1 ? "rect" : "none",
          symbolSize: 3 * dot,
          step: series.kind === "steps" && "end",
          data: rows(series.points),
        },
      ];
    case "paths": {
      // A gap in the data ends one path.
      const data = series.paths.flatMap((path) => [...rows(path), [NaN, NaN]]);
      return [
        {
          type: "line",
          symbol: "none",
          z: series.isFaint ? 1 : 3,
          lineStyle: { width: series.isFaint ? 0.7 : 1.5 },
          data,
        },
      ];
    }
    case "region":
      return [{ type: "custom", z: 1, data: [0], renderItem: (_, api) => regionShape(series, api) }];
    case "means":
      return [
        { type: "scatter", symbolSize: 2 * dot, z: 4, data: series.means.map(([x, mean]) => [x, mean]) },
        {
          type: "custom",
          encode: { x: 0, y: [1, 2] },
          data: series.means.map(([x, mean, margin]) => [x, mean - margin, mean + margin]),
          renderItem: (_, api) => errorBarShape(series.colour, api),
        },
      ];
    case "band": {
      const outline = [
        ...series.rows.map(([x, low]): Pair => [x, low]),
        ...series.rows.map(([x, , high]): Pair => [x, high]).reverse(),
      ];
      const region = { ...series, kind: "region" as const, outlines: [outline] };
      // The rows are its data, so that the axes fit them, and the first draws them all.
      return [
        {
          type: "custom",
          z: 1,
          encode: { x: 0, y: [1, 2] },
          data: rows(series.rows),
          renderItem: ({ dataIndexInside }, api) =>
            dataIndexInside === 0 ? regionShape(region, api) : undefined,
        },
      ];
    }
    case "bars":
      return [
        {
          type: "custom",
          encode: { x: [0, 1], y: [2, 3] },
          data: series.bars.map((bar) => [...bar, 0]),
          renderItem: (_, api) => barShape(series.colour, api),
        },
      ];
  }
}

function regionShape(
  { outlines, colour, isFaint }: Series & { kind: "region" },
  api: CustomSeriesRenderItemAPI,
): CustomSeriesRenderItemReturn {
  const loops = outlines.map((outline) => closedLoop(outline.map((point) => pixel(point, api))));
  // One polygon that returns to its start after each outline leaves the holes unfilled.
  const joined = loops.flatMap((loop) => [...loop, loops[0]![0]!]);
  return {
    type: "group",
    children: [
      { type: "polygon", shape: { points: joined }, style: { fill: colour, opacity: isFaint ? 0.14 : 0.3 } },
      ...loops.map((points) => ({
        type: "polyline" as const,
        shape: { points },
        style: { stroke: colour, fill: "none", lineWidth: isFaint ? 1.6 : 1 },
      })),
    ],
  };
}

/** Leaves out the points that lie too close to the last one to be seen. */
function closedLoop(pixels: readonly [number, number][]): [number, number][] {
  const kept = [pixels[0]!];
  for (const [x, y] of pixels) {
    const [lastX, lastY] = kept.at(-1)!;
    if (Math.hypot(x - lastX, y - lastY) >= 2) kept.push([x, y]);
  }
  return [...kept, kept[0]!];
}

function errorBarShape(colour: string, api: CustomSeriesRenderItemAPI): CustomSeriesRenderItemReturn {
  const [x, bottom] = corner(0, 1, api);
  const [, top] = corner(0, 2, api);
  const cap = (y: number): number[][] => [x, x - 4, x + 4, x].map((at) => [at, y]);
  return {
    type: "polyline",
    shape: { points: [...cap(bottom), ...cap(top)] },
    style: { stroke: colour, fill: "none" },
  };
}

function barShape(colour: string, api: CustomSeriesRenderItemAPI): CustomSeriesRenderItemReturn {
  const [left, top] = corner(0, 2, api);
  const [right, bottom] = corner(1, 3, api);
  const shape = { x: left, y: top, width: Math.max(1, right - left - 1), height: bottom - top };
  return { type: "rect", shape, style: { fill: colour, opacity: 0.75 } };
}

/** The pixel of the point whose coordinates are in these two columns of the current row. */
function corner(xColumn: number, yColumn: number, api: CustomSeriesRenderItemAPI): [number, number] {
  return pixel([Number(api.value(xColumn)), Number(api.value(yColumn))], api);
}

function pixel(point: Pair, api: CustomSeriesRenderItemAPI): [number, number] {
  return api.coord([...point]) as [number, number];
}
