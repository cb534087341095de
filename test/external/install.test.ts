/** Installs Pinvar outside the checkout, from a copy of its files, in the ways that the manual gives. */
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { folderWith } from "../support/pinvar";

/** Without what `npm run` adds, which points back to the checkout. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(config_local_prefix|package_|lifecycle_)/.test(name),
  ),
);

function run(cwd, program, ...args) {
  return execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
}

function gitUrl() {
  const repository = folderWith();
  const files = run(".", "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter(existsSync)) cpSync(file, join(repository, file));
  run(repository, "git", "init");
  run(repository, "git", "add", ".");
  run(
    repository,
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.invalid",
    "commit",
    "-m",
    "Copy",
  );
  return `git+${pathToFileURL(repository)}`;
}

function expectWorking(command, installed) {
  const folder = folderWith();
  const examples = [
    "interpolants/parabolas.pint",
    "interpolants/scenario.pint",
    "interpolants/sine.pint",
    "loops/geometric.prob",
  ];
  const files = examples.map((example) => join(installed, "examples", example));
  // The plots need ECharts, and the certificate of the sine needs Z3.
  const { results } = JSON.parse(
    run(folder, command, "check", "--json", "--plot", "plots", "--certificate", "proofs", ...files),
  );
  expect(new Set(results.map(({ file }) => file))).toEqual(new Set(files));
  expect(readdirSync(join(folder, "plots/interpolants"))).not.toEqual([]);
  expect(readFileSync(join(installed, "dist/THIRD-PARTY-NOTICES.txt"), "utf8")).toMatch(/^glpk\.js .*GPL/m);
}

test("from npm pack, with a typed library", () => {
  const project = folderWith({ "package.json": "{}" });
  run(".", "npm", "pack", "--pack-destination", project);
  run(project, "npm", "install", `./${readdirSync(project).find((file) => file.endsWith(".tgz"))}`);
  expectWorking(join(project, "node_modules/.bin/pinvar"), join(project, "node_modules/pinvar"));

  const script = `import { check, type Report } from "pinvar";
    const report: Report = await check("var x: real; interpolate x > 1, x < 0;", { language: "pint" });
    // @ts-expect-error The statuses are a closed set.
    void (report.results[0]?.status === "true");
    console.log(report.results[0]?.status);`;
  writeFileSync(join(project, "script.mts"), script);
  run(project, resolve("node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "script.mts");
  expect(run(project, process.execPath, "script.mjs")).toBe("proved\n");
});

test("from a git URL, into a project", () => {
  const project = folderWith({ "package.json": "{}" });
  run(project, "npm", "install", gitUrl());
  expectWorking(join(project, "node_modules/.bin/pinvar"), join(project, "node_modules/pinvar"));
});

test("from a git URL, globally", () => {
  const prefix = folderWith();
  run(prefix, "npm", "install", "--global", "--install-links", "--prefix", prefix, gitUrl());
  expectWorking(join(prefix, "bin/pinvar"), join(prefix, "lib/node_modules/pinvar"));
});

test("the .vsix is at most 15 MB", () => {
  run(".", "npm", "run", "package");
  expect(readFileSync("pinvar.vsix").length).toBeLessThanOrEqual(15_000_000);
});
