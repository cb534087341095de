/** Small linear requests in one running dialogue, beside cvc5 where that is installed. */
import { spawnSync } from "node:child_process";
import { Random } from "../server/src/core/random";
import { Dialogue } from "../test/support/dialogue";
import { median, timed } from "./timing";

const TURNS = 200;
/** cvc5 enumerates its interpolants, and may use its whole second. */
const FEW_TURNS = 20;
const CVC5 = ["--incremental", "--produce-interpolants", "--tlimit-per=1000", "--lang=smt2"];

/** One step of a counter with a choice, and a bound that it keeps. */
function request(sort: string, kind: string, turn: number): string {
  const random = new Random(turn + 1);
  const [limit, step, slack] = [random.integer(1, 9), random.integer(1, 3), random.integer(0, 3)];
  const declarations = ["x", "y", "z", "w"].map((name) => `(declare-const ${name} ${sort})`).join(" ");
  const first = `(and (<= 0 x ${limit}) (or (= y (+ x ${step})) (= y x)) (= z (- y 1)))`;
  const conjecture = `(=> (<= w z) (< w ${limit + step + slack}))`;
  const question =
    kind === "check-sat" ? `(assert (not ${conjecture})) (check-sat)` : `(get-interpolant I ${conjecture})`;
  return `(push 1) ${declarations} (assert ${first}) ${question} (pop 1)`;
}

export async function* measureDialogues(): AsyncGenerator<{
  name: string;
  status: string;
  medianMs: number;
}> {
  const solvers = { Pinvar: () => new Dialogue(), cvc5: () => new Dialogue("cvc5", CVC5) };
  for (const [solver, start] of Object.entries(solvers)) {
    if (solver === "cvc5" && spawnSync("cvc5", ["--version"]).error) continue;
    for (const [logic, sort] of [
      ["LRA", "Real"],
      ["LIA", "Int"],
    ] as const) {
      for (const kind of ["check-sat", "get-interpolant"]) {
        const turns = solver === "cvc5" && kind !== "check-sat" ? FEW_TURNS : TURNS;
        const { answered, medianMs } = await measure(start, logic, turns, (turn) =>
          request(sort, kind, turn),
        );
        yield { name: `${solver}, ${logic}, ${kind}`, status: `${answered} of ${turns}`, medianMs };
      }
    }
  }
}

/** A tenth as many turns come first, untimed. A solver that dies is started again. */
async function measure(
  start: () => Dialogue,
  logic: string,
  turns: number,
  requestOf: (turn: number) => string,
): Promise<{ answered: number; medianMs: number }> {
  let dialogue: Dialogue | undefined;
  const ask = async (turn: number): Promise<boolean> => {
    const opening = dialogue ? "" : `(set-logic ${logic})`;
    const [line] = await (dialogue ??= start()).ask(opening + requestOf(turn), 1);
    if (line === undefined) dialogue = undefined;
    return /^(unsat|\(define-fun)/.test(line ?? "");
  };
  for (let turn = 0; turn < turns / 10; turn++) await ask(turns + turn);
  let answered = 0;
  const medianMs = await median(turns, (turn) => timed(async () => (answered += Number(await ask(turn)))));
  dialogue?.close();
  return { answered, medianMs };
}
