/** A separately built Z3 judges the verdicts and the interpolants for random scripts. */
import { expect, test } from "vitest";
import { auditRandomScript } from "./audit-script";

const SCRIPTS = 300;

test(
  "random scripts get Z3's verdict, and interpolants within their logic",
  { timeout: 1_200_000 },
  async () => {
    const audits = [];
    for (let seed = 1; seed <= SCRIPTS; seed++) audits.push(await auditRandomScript(seed));
    expect(audits.flatMap(({ faults }) => faults)).toEqual([]);
    expect(
      audits.filter(({ logic, isAnswered }) => logic !== "QF_NRA" && !isAnswered).map(({ seed }) => seed),
    ).toEqual([]);
    expect(audits.filter(({ verdict }) => verdict === "unsat").length).toBeGreaterThan(SCRIPTS / 4);
  },
);
