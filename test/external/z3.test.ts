/** A separately built Z3 checks what Pinvar prints. */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { analyse } from "../../server/src/language/semantics/analyse";
import { dialectsOf } from "../support/dialects";
import { folderWith, pinvar } from "../support/pinvar";

function z3(script) {
  const { stdout, error } = spawnSync("z3", ["-in", "-T:120"], { input: script, encoding: "utf8" });
  if (error) throw error;
  return stdout.split("\n").filter(Boolean);
}

function certificatesOf(file) {
  const folder = folderWith();
  const { results } = JSON.parse(
    pinvar(["check", "--json", "--timeout", "120", "--certificate", folder, file]).stdout,
  );
  expect(results).not.toEqual([]);
  const proved = results.filter(({ status }) => status === "proved");
  return proved.map(({ line }) => readFileSync(join(folder, `${basename(file)}.${line}.smt2`), "utf8"));
}

/** A certificate may lack checks only where it says that its steps rest on functions such as `sin`. */
function expectAllUnsat(script) {
  const checks = script.match(/^\(check-sat\)$/gm) ?? [];
  if (!script.includes("Pinvar's own bounds")) expect(checks).not.toEqual([]);
  expect(z3(script)).toEqual(checks.map(() => "unsat"));
  return checks.length;
}

test.each(["examples/**/*.pint", "examples/**/*.{prob,pgcl}", "test/corpus/exist-exact/*.prob"])(
  "the certificates of %s have checks, and every check is unsat",
  { timeout: 1_200_000 },
  (pattern) => {
    const files = globSync(pattern).sort();
    const checks = files.flatMap(certificatesOf).map(expectAllUnsat);
    expect(checks.filter((amount) => amount > 0).length).toBeGreaterThan(files.length / 2);
  },
);

test.each([
  ["a.pint", "var x, y: real; let a = y >= x^2 + 8; let b = y <= 6 - x^2; prove y > 7 separates a, b;"],
  ["a.prob", "var done: bool; var z: nat; while (!done) { done := true [1/8] z := z + 1; } find wpe(z);"],
])("a certificate of %s fails once a coefficient is changed", (name, text) => {
  const [script] = certificatesOf(join(folderWith({ [name]: text }), name));
  expect(new Set(z3(script))).toEqual(new Set(["unsat"]));
  expect(z3(script.replace(/(?<=[ (])7(?=(\.0)?[ )])/g, "9"))).toContain("sat");
});

test("a certificate says which step it cannot show", () => {
  const text =
    "var x: real in [1, 2]; var y: real; let a = y >= sin(x); let b = y <= 0.8; prove y > 0.84 separates a, b;";
  const [script] = certificatesOf(join(folderWith({ "a.pint": text }), "a.pint"));
  expect(script).toMatch(/NOT CHECKED HERE.*sin\(x\)/);
  expect(z3(script)).toEqual(["unsat"]);
});

test.each(["parabolas", "local-variables"])("each dialect prints a valid interpolant for %s", (example) => {
  const { problem } = analyse(readFileSync(`examples/interpolants/${example}.pint`, "utf8"), "pint")
    .queries[0];
  const { declarations, first, second, dialects } = dialectsOf(problem);
  for (const { script, answer } of dialects) {
    const { stdout } = pinvar(["smt", "-"], { input: script });
    expect(stdout).toMatch(answer);
    const term = answer.exec(stdout)[1];
    const violation = `(or (and ${first} (not ${term})) (and ${second} ${term}))`;
    expect(z3(`${declarations} (assert ${violation}) (check-sat)`)).toEqual(["unsat"]);
  }
});
