import { describe, expect, it } from "vitest";
import { loopsOf } from "../../../server/src/core/program";
import { isBoundedOn } from "../../../server/src/program/form/boundedness";
import { polynomialGrowth } from "../../../server/src/program/form/growth";
import { postAndCost, wholeView } from "../../../server/src/kernel/loop-view";
import { expectationProblem } from "../../support/problem";

/** In the loop, u stays between 0 and 1, k among five integers, and n only rises. */
function inLoop(value: string, update = "skip") {
  const { variables, program, quantity } = expectationProblem(`var u, x: real; var k, n: nat;
    while (0 < u && u < 1 && k < 5) { u := u / 2; k ~ uniform_int(0, 9); n := n + 1; ${update} } find wpe(${value})`);
  const view = wholeView({ variables, supports: new Map() }, loopsOf(program)[0]!);
  return { view, value: postAndCost(quantity).post };
}

describe("boundedness by form", () => {
  it.each([
    ["sin(n)", true, true],
    ["tan(2 * u)", false, false],
    ["tan(n)", false, false],
    ["tan(k)", true, true],
    ["log(u)", true, false],
    ["log(n + 1)", false, true],
    ["1 / u", false, false],
    ["exp(-n)", true, true],
    ["min(n, 3)", true, true],
    ["max(-n, u)", true, true],
    ["u - n", true, false],
  ])("%s has a ceiling: %s, and a floor: %s", (text, ceiling, floor) => {
    const { view, value } = inLoop(text);
    expect([isBoundedOn(1, value, view.running.bounds), isBoundedOn(-1, value, view.running.bounds)]).toEqual(
      [ceiling, floor],
    );
  });
});

describe("polynomial growth by form", () => {
  it.each([
    ["n^3", "skip", true],
    ["exp(n)", "skip", false],
    ["tan(n)", "skip", false],
    ["log(u)", "skip", false],
    ["x", "x := exp(n)", false],
    ["x", "x ~ exponential(n + 1)", true],
    ["x", "x ~ exponential(u)", false],
    ["x", "x ~ exponential(1 / x)", false],
    ["x", "x ~ normal(x, n)", true],
    ["x", "x ~ normal(0, x)", false],
  ])("%s under %s: %s", (text, update, grows) => {
    const { view, value } = inLoop(text, update);
    expect(polynomialGrowth([value], view.loop.body, view.throughout) !== undefined).toBe(grows);
  });
});
