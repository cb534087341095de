import { expect, test } from "vitest";
import { Random } from "../../server/src/core/random";
import { auditRandomProgram } from "./audit";
import { randomProblem } from "./random-programs";

const seedsUpTo = (last) => Array.from({ length: last }, (_, index) => index + 1);
const hasDeadCode = (seed) => randomProblem(new Random(seed)).program.text.includes("while (true)");
const SEEDS = new Set([...seedsUpTo(24), ...seedsUpTo(400).filter(hasDeadCode).slice(0, 8)]);
const WORK = 200;

test(
  "proved values, proved bounds and refutations agree with unrolling or simulation",
  { timeout: 600_000 },
  async () => {
    const confirmed = [];
    for (const seed of SEEDS) {
      const audit = await auditRandomProgram(seed, WORK);
      expect(audit.wrong).toEqual([]);
      confirmed.push(...audit.confirmed);
    }
    const kinds = [
      "proved find ==",
      "proved bound <=",
      "proved prove <=",
      "proved prove >=",
      "refuted prove <=",
      "refuted prove >=",
      ...["bernoulli", "uniform_int", "{", "uniform", "normal", "exponential", "while (true)"],
    ];
    expect(kinds.filter((kind) => !confirmed.includes(kind))).toEqual([]);
  },
);
