/** Small linear requests in one running dialogue, beside cvc5 where that is installed. */
import { spawnSync } from "node:child_process";
import { Random } from "../server/src/core/random";
import { Dialogue } from "../test/support/dialogue";
import { median, timed } from "./timing";

const WARM_UP = 20;
const TURNS = 200;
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
        const dialogue = start();
        let answered = 0;
        await dialogue.ask(`(set-logic ${logic})`, 0);
        for (let turn = 0; turn < WARM_UP; turn++) await dialogue.ask(request(sort, kind, TURNS + turn), 1);
        const medianMs = await median(TURNS, (turn) =>
          timed(async () => {
            const [line] = await dialogue.ask(request(sort, kind, turn), 1);
            answered += Number(/^(unsat|\(define-fun)/.test(line!));
          }),
        );
        dialogue.close();
        yield { name: `${solver}, ${logic}, ${kind}`, status: `${answered} of ${TURNS}`, medianMs };
      }
    }
  }
}
