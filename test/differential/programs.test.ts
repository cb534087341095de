import { expect, test } from "vitest";
import { auditRandomProgram } from "./audit";

const PROGRAMS = 30;
const TIMEOUT_SECONDS = 2;

test("proved values, proved bounds and refutations agree with unrolling", { timeout: 600_000 }, async () => {
  const confirmed = [];
  for (let seed = 1; seed <= PROGRAMS; seed++) {
    const audit = await auditRandomProgram(seed, TIMEOUT_SECONDS);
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
  ];
  expect(kinds.filter((kind) => !confirmed.includes(kind))).toEqual([]);
});
