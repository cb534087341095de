import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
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

test("the command works without bytecode, and with bytecode that V8 refuses", () => {
  const folder = folderWith();
  cpSync("dist", folder, { recursive: true, filter: (path) => !/bytecode|z3-built/.test(path) });
  for (const command of [[join(folder, "cli.js")], ["--no-opt", CLI]]) {
    expect(spawnSync(process.execPath, [...command, ...ARGUMENTS], { input }).status).toBe(0);
  }
});
