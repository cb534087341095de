import { spawnSync } from "node:child_process";
import { readExpressions } from "../../server/src/smtlib/s-expression";
import { randomScript } from "../support/random-scripts";
import { answers } from "../support/smt";

export async function auditRandomScript(seed, timeout = 20) {
  const { logic, declarations, parts, script } = randomScript(seed);
  const [verdict, list] = await answers(script, timeout);
  const hasList = list.startsWith("(");
  const terms = hasList
    ? [...readExpressions(list, 0)][0].items.map(({ span }) => list.slice(span.start, span.end))
    : [];
  const steps = hasList
    ? parts.map((part, place) => `${terms[place - 1] ?? ""} ${part} (not ${terms[place] ?? "false"})`)
    : [];
  const input = [parts.join(" "), ...steps]
    .map(
      (own) =>
        `(set-logic ${logic === "QF_LIRA" ? "ALL" : logic}) (set-option :timeout 3000) ${declarations} (assert (and ${own})) (check-sat) (reset)`,
    )
    .join("\n");
  const { stdout, error } = spawnSync("z3", ["-in"], { input, encoding: "utf8" });
  if (error) throw error;
  const [whole, ...outcomes] = stdout.trim().split("\n");
  const isShared = (term, place) =>
    (term.match(/c\d+/g) ?? []).every((name) =>
      [parts.slice(0, place + 1), parts.slice(place + 1)].every((side) => side.join().includes(name)),
    );
  const isRight =
    (whole === verdict || whole === "unknown" || verdict === "unknown") &&
    outcomes.every((outcome) => outcome === "unsat" || outcome === "unknown") &&
    terms.every(isShared);
  const isAnswered = verdict === "sat" || (verdict === "unsat" && hasList);
  return {
    seed,
    logic,
    verdict,
    list,
    isAnswered,
    faults: isRight ? [] : [`${script}\n${verdict} ${list}\n${stdout}`],
  };
}
