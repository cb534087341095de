import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { WorkerPool } from "../../server/src/jobs/pool";
import { interpolationProblem } from "../support/problem";
import { CLI, folderWith } from "../support/pinvar";

const ARGUMENTS = ["check", "--language", "pint", "-"];
const input = "var x: real; interpolate x > 1, x < 0;";

test("V8 accepts the bytecode of the command line and of its worker", () => {
  const spy = `const vm = require("node:vm");
    vm.Script = class extends vm.Script {
      constructor(...given) { super(...given); console.error(this.cachedDataRejected); }
    };`;
  const preload = join(folderWith({ "spy.cjs": spy }), "spy.cjs");
  for (const launcher of [CLI, join(CLI, "../worker.js")]) {
    const { stderr } = spawnSync(process.execPath, ["--require", preload, launcher, "--version"], {
      encoding: "utf8",
    });
    expect(stderr.split("\n")[0]).toBe("false");
  }
});

test("V8 accepts a worker's bytecode in a process that has been tuned, as this one has", async () => {
  const strict = `const vm = require("node:vm");
    vm.Script = class extends vm.Script {
      constructor(...given) { super(...given); if (this.cachedDataRejected !== false) throw new Error("refused"); }
    };
    require(${JSON.stringify(join(CLI, "../worker.js"))});`;
  const pool = new WorkerPool({
    script: pathToFileURL(join(folderWith({ "strict.cjs": strict }), "strict.cjs")),
  });
  const { status, reason } = await pool.solve(interpolationProblem(input));
  await pool.dispose();
  expect([status, reason]).toEqual(["proved", undefined]);
});

test("the command works without bytecode, and with bytecode that V8 refuses", () => {
  const folder = folderWith();
  cpSync("dist", folder, { recursive: true, filter: (path) => !/bytecode|z3-built/.test(path) });
  for (const command of [[join(folder, "cli.js")], ["--no-opt", CLI]]) {
    expect(spawnSync(process.execPath, [...command, ...ARGUMENTS], { input }).status).toBe(0);
  }
});
