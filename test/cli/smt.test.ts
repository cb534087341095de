import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { CLI, pinvar } from "../support/pinvar";

const script = (second) =>
  `(declare-const x Real)\n(assert (! (> x 1) :named A))\n(assert (! ${second} :named B))\n(check-sat)\n(get-interpolants A B)\n`;

test("the exit status tells an interpolant from none, and from an error", () => {
  expect(pinvar(["smt", "-"], { input: script("(< x 0)") })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^unsat\n\(\(>.*\)\)\n$/),
  });
  expect(pinvar(["smt", "-"], { input: script("(< x 2)") })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^sat\n\(error /),
  });
  expect(pinvar(["smt", "-"], { input: script("(< y 0)") })).toMatchObject({
    status: 2,
    stdout: expect.stringMatching(
      /^\(error "<stdin>:3:15: The symbol y is not declared."\)\nunknown\n\(error /,
    ),
  });
});

test("holds a dialogue over a pipe that stays open", async () => {
  const child = spawn(process.execPath, [CLI, "smt", "-"]);
  onTestFinished(() => void child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async (text) => {
    child.stdin.write(text);
    return (await lines.next()).value;
  };
  const [assertions] = script("(< x 0)").split("(get-");
  expect(await ask(`${assertions} (echo "un`)).toBe("unsat");
  expect(await ask('finished") ; a comment (')).toBe('"unfinished"');
  expect(await ask("that goes on\n(get-interpolants A C)")).toMatch(/^\(error .*:named C/);
  expect(await ask("(get-interpolants A B)")).toMatch(/^\(\(>.*\)\)$/);
  child.stdin.write("(exit)");
  expect(await once(child, "exit")).toEqual([2, null]);
});

test("--to-pint prints a file that can be checked", () => {
  const { stdout } = pinvar(["smt", "--to-pint", "-"], { input: script("(< x 0)") });
  expect(pinvar(["check", "--language", "pint", "-"], { input: stdout }).stdout).toContain(
    "1 query: 1 proved",
  );
});
