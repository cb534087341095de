import { describe, expect, test } from "vitest";
import { createContext } from "../../server/src/core/context";
import { draw } from "../../server/src/explorer/draw";
import { exploreExpectation } from "../../server/src/explorer/expectation-plots";
import { exploreInterpolation } from "../../server/src/explorer/interpolant-plots";
import { sampledTable } from "../../server/src/explorer/sampled-table";
import { drawingOf, SIZES } from "../../server/src/report/svg";
import { typesetReport } from "../../server/src/report/typeset";
import { check } from "../support/check";

const GEOMETRIC =
  "var p: prob; var flip: bool; var z: nat; while (flip == 0) { { flip := 1; } [p] { z := z + 1; } }";

const context = () => createContext({ seed: 1, timeout: 100 });
const inputs = (state) => Object.entries(state).map(([name, value]) => ({ name, value }));
const layers = ({ series }) => series.map(({ kind, label }) => `${kind} ${label}`);
const words = (phrase) => phrase.map((part) => part.source ?? part).join("");

async function subjectOf(text) {
  const [{ problem, result }] = (await check(text)).answers;
  return { problem, answer: result };
}

describe("an interpolant", () => {
  const plotsOf = async (text, choice = {}) => exploreInterpolation(await subjectOf(text), choice).plots;

  test("in the plane has both regions, their samples and its own region", async () => {
    const [plot, ...others] = await plotsOf("var x, y: real in [-2, 2]; interpolate y >= x^2, y <= x^2 - 1;");
    expect(layers(plot)).toEqual([
      expect.stringMatching(/region h . 0/),
      "region phi",
      "region psi",
      "samples phi",
      "samples psi",
    ]);
    expect(plot.series[3].points.length).toBeGreaterThan(50);
    expect(plot.series[3].points.filter(([x, y]) => y < x * x - 1e-9)).toEqual([]);
    expect(others).toEqual([]);
  });

  test("of an unbounded set is drawn where the sets come close, and says what h is and what is left out", async () => {
    const subject = await subjectOf("var x, y: real; interpolate x^2 + y^2 <= 1, y >= x^2 + 2;");
    const {
      plots: [{ x, y }],
      notes,
      values,
    } = exploreInterpolation(subject, {});
    expect(Math.max(...[...x.range, ...y.range].map(Math.abs))).toBeLessThan(10);
    expect([x.range[0] < -1, x.range[1] > 1, y.range[0] < -1, y.range[1] > 2.5]).toEqual([
      true,
      true,
      true,
      true,
    ]);
    expect(notes).toEqual([expect.stringContaining("psi goes on beyond the plot")]);
    expect(words(values[0])).toMatch(/h = .*y/);
  });

  test("of bounded sets is drawn whole", async () => {
    const subject = await subjectOf("var x, y: real in [-2, 2]; interpolate y >= x^2, y <= x^2 - 1;");
    expect(exploreInterpolation(subject, {}).notes).toEqual([]);
  });

  test("that fails shows the witness", async () => {
    const [plot] = await plotsOf("var x, y: real in [-2, 2]; prove x > 1 separates x + y >= 2, x + y <= 0;");
    const [[x, y]] = plot.series.find(({ kind }) => kind === "marker").points;
    expect(x > 1 ? x + y <= 0 : x + y >= 2).toBe(true);
  });

  test("of one variable is drawn as a graph", async () => {
    const [plot] = await plotsOf("var x: real; interpolate x^2 <= 1, 2 <= x <= 3;");
    expect(layers(plot)).toEqual(["samples phi", "samples psi", "line h"]);
  });

  test("of three variables has a choice of axes, and a histogram with h on either side of 0", async () => {
    const text = "var x, y, z: real in [-3, 3]; interpolate x + y + z >= 2, x + y + z <= -2;";
    const [plane, histogram] = await plotsOf(text, { axes: ["z", "x"] });
    expect([plane.x.label, plane.y.label, ...layers(plane)]).toEqual([
      "z",
      "x",
      "samples phi",
      "samples psi",
    ]);
    expect(histogram.series[0].bars.every(([, to]) => to > 0)).toBe(true);
    expect(histogram.series[1].bars.every(([from]) => from < 0)).toBe(true);
  });
});

describe("an invariant", () => {
  test("has its pieces, and its exact value at a state", async () => {
    const state = inputs({ p: "3/7", flip: "false", z: " 2.0" });
    const { pieces, values } = await exploreExpectation(
      await subjectOf(`${GEOMETRIC} find wpe(z);`),
      { state },
      context(),
    );
    expect([pieces.condition.source, pieces.whenFalse.value.source]).toEqual(["flip == 0", "z"]);
    expect(values.map(words)).toEqual(["exact value = 10/3 ≈ 3.33333"]);
  });

  test("passes through the simulated means", async () => {
    const choice = { axes: ["z"], state: inputs({ p: "0.25", flip: "0", z: "0" }) };
    const { plots } = await exploreExpectation(
      await subjectOf(`${GEOMETRIC} find wpe(z);`),
      choice,
      context(),
    );
    const [{ points }, { means }] = plots[0].series;
    expect(points.length).toBeGreaterThan(8);
    expect(points.filter(([z, value]) => value !== z + 3)).toEqual([]);
    expect(means.filter(([z, mean, margin]) => Math.abs(mean - z - 3) > 2 * margin)).toEqual([]);
    expect(plots[1].series[0].bars.reduce((total, bar) => total + bar[2], 0)).toBeCloseTo(1);
    expect(plots[2].series.find(({ label }) => label === "flip").points.at(-1)[1]).toBe(1);
  });

  test.each([
    [{ p: "1", flip: "0", z: "0" }, "p is a prob, so it cannot be 1."],
    [{ p: "0.5", flip: "0", z: "1/2" }, "z is a nat, so it cannot be 1/2."],
    [{ p: "1/0", flip: "0", z: "0" }, "Give p a number, such as 2, 0.25 or 1/3."],
    [{ p: "0.5", flip: "0", z: "9" }, "The query's ranges, assume or when rule this initial state out."],
  ])("refuses the state %o", async (state, note) => {
    const subject = await subjectOf(`${GEOMETRIC} find wpe(z) when z < 5;`);
    expect(await exploreExpectation(subject, { state: inputs(state) }, context())).toMatchObject({
      notes: [note],
      plots: [],
    });
  });

  test("calls a claim and the bound behind it what they are", async () => {
    const subject = await subjectOf("var total: nat; total ~ uniform_int(0, 2); prove wpe(total) <= 2;");
    const { values } = await exploreExpectation(subject, {}, context());
    expect(values.map(words)).toEqual(["claim = 2", "proved bound = 1"]);
    expect(typesetReport(subject.problem, { ...subject.answer, ms: 1 }).answer).toEqual({
      source: "wpe(total) <= 2",
      latex: String.raw`\mathrm{wpe}(\mathit{total}) \le 2`,
    });
  });

  test("never shows a run that was cut short as an outcome", async () => {
    const subject = await subjectOf(`var n: nat; n := 0; { n := 8000000; } [1/2] { skip; }
      while (n > 0) { n := n - 1; } find ert with states = 1, runs = 50;`);
    const { plots, notes } = await exploreExpectation(subject, {}, context());
    expect(plots[0].series.at(-1).means).toEqual([]);
    expect(notes).toEqual([expect.stringContaining("had not ended")]);
    expect(plots[1].series[0].bars).toEqual([[-0.5, 0.5, expect.closeTo(0.5, 0)]]);
    expect(sampledTable(subject, context()).split("\n")[1]).toMatch(/^\d+,,,50,[1-9]/);
  });

  test("is tabulated beside simulated means", async () => {
    const table = sampledTable(await subjectOf(`${GEOMETRIC} find wpe(z) with states = 30;`), context());
    const [header, ...lines] = table.trimEnd().split("\n");
    expect([header, lines.length]).toEqual([
      "p,flip,z,simulated mean,95% margin,all runs,cut runs,exact value",
      30,
    ]);
    for (const [p, flip, z, mean, margin, , , value] of lines.map((line) => line.split(",").map(Number))) {
      expect(value).toBeCloseTo(z + ((1 - flip) * (1 - p)) / p);
      expect(Math.abs(mean - value)).toBeLessThan(3 * margin + 0.02);
    }
  });
});

describe("any quantity", () => {
  const plotOf = async (text, name, choice = {}) =>
    (await exploreExpectation(await subjectOf(text), choice, context())).plots.find(
      (plot) => plot.name === name,
    );

  test.each([
    ["a variance", `${GEOMETRIC} find Var(z) when p == 1/2;`],
    [
      "a conditional mean",
      "var n, x: nat; x ~ binomial(n + 1, 1/2); observe(x >= 0 && bernoulli(1/2)); find E(x);",
    ],
    [
      "a mean after n iterations",
      "var x: real; while (true) { x := x / 2 + bernoulli(1/2); } find E(x) after n;",
    ],
  ])("such as %s passes through its simulated means", async (_, text) => {
    const { series } = await plotOf(text, "means");
    const [exact, { means }] = [new Map(series[0].points), series.at(-1)];
    expect(means.length).toBeGreaterThan(1);
    expect(
      means.filter(([at, mean, margin]) => !(Math.abs(mean - exact.get(at)) <= 3 * margin + 1e-9)),
    ).toEqual([]);
  });

  test("shows its exact distribution", async () => {
    const { series } = await plotOf(
      "var a: nat; a ~ binomial(2, 1/2); find distribution(a);",
      "distribution",
    );
    expect(series[0].bars).toEqual([
      [-0.5, 0.5, 0.25],
      [0.5, 1.5, 0.5],
      [1.5, 2.5, 0.25],
    ]);
  });

  test("has a band between its proved bounds, and a slider for each variable", async () => {
    const { problem, answer } = await subjectOf(`${GEOMETRIC} find wpe(z);`);
    const subject = {
      problem,
      answer: { status: "unknown", lower: problem.quantity.post, upper: answer.result },
    };
    const choice = { axes: ["z"], state: inputs({ p: "1/2", flip: "0", z: "0" }) };
    const { plots, sliders } = await exploreExpectation(subject, choice, context());
    expect(plots[0].series[0].rows.slice(0, 2)).toEqual([
      [0, 0, 1],
      [1, 1, 2],
    ]);
    expect(drawingOf(plots[0], SIZES.full).svg).toContain("<polygon");
    expect(sliders).toMatchObject([
      { name: "p", step: 0.01 },
      { name: "flip", min: 0, max: 1, step: 1 },
      { name: "z", min: 0 },
    ]);
  });
});

test("a user's text stays text in SVG", async () => {
  const subject = await subjectOf(
    "var __proto__, b: bool; b ~ bernoulli(1/2); find Pr(b < 1 && __proto__ > 0);",
  );
  const { plots } = await draw(subject, context());
  expect(plots.map(({ name }) => name)).toEqual(["means", "histogram"]);
  expect(plots[1].svg).toContain("b &lt; 1 &amp;&amp; __proto__ &gt; 0");
  expect(plots[0].svg).toMatch(/>__proto__ ?</);
  expect(Object.keys(Object.prototype)).toEqual([]);
});
