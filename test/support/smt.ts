import { Deadline } from "../../server/src/core/deadline";
import { solve } from "../../server/src/jobs/solve";
import { algebraicCounterexample } from "../../server/src/provers/smt/z3";
import { respond } from "../../server/src/smtlib/respond";
import { ScriptReader } from "../../server/src/smtlib/script";

/** What `pinvar smt` prints for a script, from this process. A crash throws. */
export async function answers(script: string, timeout = 60): Promise<string[]> {
  const outputs = [];
  const session = {
    options: { seed: 1, timeout },
    solver: (problem) => solve(problem, {}, rethrow),
    algebraic: (claim) => algebraicCounterexample(claim, new Deadline(1000 * timeout)),
    version: "1.2.3",
  };
  for await (const { output } of respond(new ScriptReader().read(script, true), session))
    outputs.push(typeof output === "string" ? output : `error: ${output.message}`);
  return outputs;
}

function rethrow(error: unknown): never {
  throw error;
}
