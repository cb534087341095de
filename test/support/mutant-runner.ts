/** Stands in for vitest in scripts/mutate-kernel.ts, which runs the same tests many times in one process. */
import { JestAsymmetricMatchers, JestChaiExpect, JestExtend } from "@vitest/expect";
import * as chai from "chai";

for (const plugin of [JestExtend, JestChaiExpect, JestAsymmetricMatchers]) chai.use(plugin);
export const { expect } = chai;

const tests = [];

export const test = (name, ...rest) => void tests.push({ name, run: rest.at(-1), reaches: new Set(), ms: 0 });
test.each = (rows) => (name, run) =>
  rows.forEach((row) => test(`${name} ${row}`, () => (Array.isArray(row) ? run(...row) : run(row))));

export const it = test;
export const describe = (_, declare) => declare();

/** A mutant that is still reached after so many milliseconds more than the test needs has made a loop endless. */
const PATIENCE = 3000;

let [current, active, deadline] = [undefined, -1, 0];
globalThis.isMutant = (index) => {
  if (active < 0) current?.reaches.add(index);
  if (index === active && performance.now() > deadline) throw new Error("An endless loop.");
  return index === active;
};

export async function hunt(mutants) {
  for (current of tests) {
    const start = performance.now();
    await current.run();
    current.ms = performance.now() - start;
  }
  tests.sort((a, b) => a.ms - b.ms);
  const isKilled = async () => {
    for (const { run, ms } of tests.filter(({ reaches }) => reaches.has(active))) {
      deadline = performance.now() + 2 * ms + PATIENCE;
      if (
        await (async () => run())().then(
          () => false,
          () => true,
        )
      )
        return true;
    }
    return false;
  };
  let killed = 0;
  for (active of mutants.keys()) {
    if (await isKilled()) killed++;
    else console.log(`survived: ${mutants[active]}`);
  }
  console.log(`${mutants.length} mutants, ${killed} killed by ${tests.length} tests`);
  process.exit();
}
