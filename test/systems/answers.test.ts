import { expect, test } from "vitest";
import { createContext } from "../../server/src/core/context";
import { explore } from "../../server/src/explorer/explore";
import { format } from "../../server/src/language/syntax/format/format";
import { summary } from "../../server/src/report/summary";
import { check, checkOne } from "../support/check";
import { withinWork } from "../support/work";

const DECLARATIONS = "var x, v: real in [-4, 4]; var m: bool; input u: real in [0, 1];";
const textOf = (body, query) => `${DECLARATIONS} system S { ${body} } ${query};`;
const QUERY = "interpolate x == 0, x >= 1 along S";

test.each([
  ["flow x' = [x > 0];", QUERY, "system", /Split it into flows/],
  ["flow x' = floor(u);", QUERY, "system", /Split it into flows/],
  ["flow x' = 1, x' = 2;", QUERY, "system", /two equations/],
  ["flow u' = 1;", QUERY, "system", /is an input/],
  ["flow m' = 1;", QUERY, "type", /Change `m` in a `jump`/],
  ["flow x = 1;", QUERY, "syntax", /x' = v/],
  ["", QUERY, "system", /at least one/],
  ["flow x' = 1;", "interpolate x == u, x >= 1 along S", "system", /only in a flow or a jump/],
  ["flow x' = 1;", "interpolate x == 0, x >= 1 along v", "type", /name of a system/],
  ["flow x' = 1;", "interpolate S, x >= 1", "type", /after `along`/],
  ["flow x' = 1;", "interpolate x == 0 along S", "query", /interpolate A, B along S/],
  ["flow x' = 1;", `${QUERY} with epsilon = 0.1`, "option", /takes only/],
  ["flow x' = 1;", "flow x' = 1", "misplaced", /inside `system/],
])("%s %s is an error", async (body, query, code, message) => {
  const { diagnostics } = await check(textOf(body, query), { language: "pint" });
  expect(diagnostics).toMatchObject([{ code, message: expect.stringMatching(message) }]);
});

test("the new words are not reserved", async () => {
  const text =
    "var system, flow, jump, input: real; interpolate flow > jump + input, flow < jump + input - system^2;";
  expect((await checkOne(text)).status).toBe("proved");
});

test("the formatter spells a system one way", () => {
  expect(format("var x[1..2]:real\nsystem S{\nflow x[1] ′=x[2],x[2]':=-1 when x[1]≥0\n}", "pint").text).toBe(
    "var x[1..2]: real;\nsystem S {\n  flow x[1]' = x[2], x[2]' = -1 when x[1] >= 0;\n}\n",
  );
});

test.each([
  ["flow x' = 1 / x;", QUERY, /defined and continuous.*fails at x = 0/],
  ["jump m' = 1/2;", QUERY, /of the right types/],
  ["flow x' = -1;", "interpolate x > 5, x >= 1 along S", /the start is empty/],
])("%s says why it is unknown", async (body, query, reason) => {
  expect(await checkOne(textOf(body, query))).toMatchObject({
    status: "unknown",
    reason: expect.stringMatching(reason),
  });
});

test("a run that was only simulated is shown, and refutes nothing", async () => {
  const text = textOf(
    "flow x' = 1, v' = 4 * sin(x) when v >= x^2;",
    "interpolate x == 0 && v == 0, v >= 1 along S",
  );
  expect(await checkOne(text)).toMatchObject({
    status: "unknown",
    run: [{ kind: "start" }, { kind: "flow" }],
  });
});

test.each([
  ["flow x' = -1;", /^proved: \(within the ranges\) /],
  ["flow x' = -x - u;", /^proved: [^(]/],
  ["jump x' = x - u;", /^proved: \(within the ranges\) /],
])("the first line says whether %s may leave the ranges", async (body, line) => {
  const [{ problem, result }] = (await check(textOf(body, QUERY))).answers;
  expect(summary(problem, result, 80)).toMatch(line);
});

test("a claim that fails only after billions of turns is not proved", async () => {
  const text = textOf(
    "flow x' = 1e-10 * x - v, v' = x + 1e-10 * v;",
    "prove x^2 + v^2 <= 2 separates x^2 + v^2 <= 1, x >= 2 along S",
  );
  const { results } = await withinWork(1_500, () => check(text));
  expect(results.map(({ status }) => status)).toEqual(["unknown"]);
});

test("a strip too thin to sample is found where the provers get stuck", async () => {
  const text = textOf("flow x' = 2 / (1 + 1e10 * (v - 0.3183)^2) - 1;", "interpolate x == 0, x >= 1 along S");
  expect((await checkOne(text)).status).toBe("refuted");
});

test("a run that only touches a guard is followed exactly", async () => {
  const body = "flow x' = v, v' = -4.9; jump m' = true when x >= 0.2;";
  const { run } = await checkOne(textOf(body, "interpolate x == 0 && 1 <= v <= 1.4 && !m, m along S"));
  expect(run.at(-2)).toMatchObject({ time: "2/7", state: { x: "1/5", v: "0" } });
});

test("a claim that is inductive only over three steps is proved", async () => {
  const text = `var a, b, c: real; system S { jump a' = b, b' = c, c' = a; }
    prove a != b separates a == 1 && b == 2 && c == 3, a == b along S;`;
  expect((await checkOne(text)).status).toBe("proved");
});

test.each([
  ["a congruence", "var n: int; system S { jump n' = n + 2; jump n' = n - 6; } interpolate n == 0, n == 7"],
  [
    "the energy of an inverse power",
    `var r: real in [0.2, 10]; var v: real in [-5, 5]; system S { flow r' = v, v' = 1 / r^3 - 1 / r^2; }
    interpolate 0.9 <= r <= 1.1 && abs(v) <= 0.1, r >= 2`,
  ],
  [
    "a guard that looks one tick ahead",
    `var p, v, t: real in [0, 300]; var brake: bool;
    system S {
      flow p' = v, v' = 2, t' = 1 when !brake && t <= 0.5;
      flow p' = v, v' = -5 when brake;
      jump brake' = true;
      jump brake' = false, t' = 0 when p + v^2 / 10 + 0.7 * v + 0.35 <= 200;
    }
    interpolate p == 0 && v <= 20 && brake && t == 0, p > 200`,
  ],
])("%s is found", async (_, text) => {
  expect((await checkOne(`${text} along S;`)).status).toBe("proved");
});

test("a Lyapunov function bounds five coupled springs", async () => {
  const at = (place) => (place >= 1 && place <= 5 ? `x[${place}]` : "0");
  const field = [1, 2, 3, 4, 5].map(
    (i) => `x[${i}]' = v[${i}], v[${i}]' = ${at(i - 1)} - 2 * x[${i}] + ${at(i + 1)} - v[${i}] / 2`,
  );
  const text = `var x[1..5], v[1..5]: real in [-5, 5]; system S { flow ${field.join()}; }
    interpolate all(i in 1..5, -0.2 <= x[i] <= 0.2 && v[i] == 0), v[1] >= 4 along S;`;
  expect((await checkOne(text)).status).toBe("proved");
});

test("a refutation lists its steps, exactly where it can", async () => {
  const body = "flow x' = -exp(x) when x >= -1; jump x' = u + 1 when x == -1;";
  const { witness, run } = await checkOne(textOf(body, QUERY));
  expect(witness).toEqual({ x: "0" });
  expect(run.map(({ kind }) => kind).slice(-2)).toEqual(["flow", "jump"]);
  expect(run.at(-2)).toMatchObject({
    state: { x: "-1" },
    time: [expect.closeTo(Math.E - 1, 5), expect.closeTo(Math.E - 1, 5)],
  });
  expect(typeof run.at(-1).state.x).toBe("string");
});

test.each([
  ["an initial state that is unsafe", "interpolate x >= 0, x >= 1 along S", 1],
  ["a claim that holds on an unsafe state", "prove x <= 1 separates x == 0, x >= 1 along S", undefined],
])("%s is refuted at once", async (_, query, steps) => {
  const { status, run } = await checkOne(textOf("flow x' = -1 when false;", query));
  expect([status, run?.length]).toEqual(["refuted", steps]);
});

test("each mode has a phase portrait", async () => {
  const body = "flow x' = v, v' = -x - v when m; flow x' = -x, v' = -v when !m; jump m' = !m;";
  const [{ problem, result }] = (await check(textOf(body, "interpolate x^2 + v^2 <= 1, x >= 2 along S")))
    .answers;
  const { plots } = await explore({ problem, answer: result }, createContext(problem.options));
  expect(plots.map(({ title }) => title)).toEqual(["S at m = 0", "S at m = 1"]);
  for (const { series } of plots) {
    expect(new Set(series.map(({ label }) => label))).toEqual(
      new Set(["invariant", "field", "the start", "the unsafe set", "runs"]),
    );
    expect(series.every((own) => (own.outlines ?? own.paths ?? own.points).length > 0)).toBe(true);
  }
});
