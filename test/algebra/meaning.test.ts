import { describe, expect, it } from "vitest";
import { check, checkOne } from "../support/check";

describe("a false bracket", () => {
  it.each(["[x != 0] * y / x", "([x != 0] * y / z) * (1 / x)", "[x != 0] * y / z / x"])(
    "still guards %s once y is replaced by 0",
    async (term) => {
      const { status } = await checkOne(`var x, y, z: int; z := 2; y := 0; prove Pr(${term} < 1) == 1;`);
      expect(status).toBe("proved");
    },
  );

  it.each(["y := [x > 0] * z; ", "z := 0; y := [x > 0] + z; "])(
    "guards no later division after %s",
    async (program) => {
      const { status } = await checkOne(`var x, y, z: nat; ${program} prove Pr(y / x >= 0) == [x > 0];`);
      expect(status).toBe("proved");
    },
  );

  it.each(["[x != 0] * 0 / x", "([x != 0] * 0) / x", "1 / x * (0 * [x != 0])", "-([x != 0] * 0) / x"])(
    "guards %s",
    async (term) => expect((await checkOne(`var x: nat; prove Pr(${term} < 1) == 1;`)).status).toBe("proved"),
  );

  it("guards nothing beyond a power", async () =>
    expect((await checkOne("var x: nat; prove Pr([x > 0]^1 / x >= 0) == [x > 0];")).status).toBe("proved"));
});

describe("a variable named pi", () => {
  it.each([
    "var pi: real; prove wpe(sin(pi)) == sin(π);",
    "let turn = 2 * pi; var pi: real; find wpe(turn);",
  ])("is never taken for the constant in %s", async (text) => {
    const { results, diagnostics } = await check(text);
    expect([results, diagnostics.map(({ code }) => code)]).toEqual([[], ["redeclared"]]);
  });

  it("is fine without the constant", async () =>
    expect((await checkOne("var pi: prob; find wpe(2 * pi);")).result).toBe("2 * pi"));
});

it("prints a rounded quotient as a division", async () => {
  const { result } = await checkOne("var n, x: nat; x := floor(n / 1000); find wpe(x);");
  expect(result).toBe("floor(n / 1000)");
});
