/** Z3 as WebAssembly, loaded on first use. Its `unsat` is trusted, and its models are checked. */
import type { init, Z3_ast, Z3_context } from "z3-solver";
import { number } from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import type { Claim, Verdict } from "../../core/claim";
import type { Deadline } from "../../core/deadline";
import { isIntegerType } from "../../core/variables";
import { isCounterexample } from "../point-check";
import { scriptOf, type Script } from "./script";

type Z3 = Awaited<ReturnType<typeof init>>["Z3"];

type Answer = "unsat" | "unknown" | ReadonlyMap<string, Q.Rational>;

/** Z3's own count of steps, which is the same on every machine. */
const MOST_STEPS = 3_000_000;
/** Some of Z3's steps take very long, so time is limited as well. */
const LONGEST_CHECK_MS = 5_000;

export async function decideByZ3(claim: Claim, deadline: Deadline): Promise<Verdict> {
  const scripts = [scriptOf(claim)];
  // Z3 has a decision procedure for the reals, and none for the integers.
  if ([...claim.variables.values()].some(isIntegerType)) scripts.unshift(scriptOf(claim, "as reals"));
  const suspects: Map<string, number>[] = [];
  for (const script of scripts) {
    const answer = await inTurn((z3) => check(z3, script, deadline));
    deadline.check();
    if (answer === "unsat") return { kind: "valid", provers: ["z3"] };
    if (answer === "unknown") continue;
    const point = new Map([...answer].map(([name, value]) => [name, number(value)]));
    if (isCounterexample(claim, point)) return { kind: "counterexample", point };
    suspects.push(new Map([...answer].map(([name, value]) => [name, Q.toNumber(value)])));
  }
  return { kind: "unknown", reason: "Z3 could not decide it", suspects };
}

let loading: Promise<Z3> | undefined;
let lastTurn: Promise<unknown> = Promise.resolve();

/** The library allows one check at a time. */
function inTurn<T>(use: (z3: Z3) => Promise<T>): Promise<T> {
  const loaded = (loading ??= import("z3-solver").then(async ({ init }) => (await init()).Z3));
  const turn = lastTurn.then(async () => use(await loaded));
  lastTurn = turn.catch(() => undefined);
  return turn;
}

async function check(z3: Z3, script: Script, deadline: Deadline): Promise<Answer> {
  const config = z3.mk_config();
  const context = z3.mk_context(config);
  z3.del_config(config);
  const solver = z3.mk_solver(context);
  z3.solver_inc_ref(context, solver);
  try {
    const parameters = z3.mk_params(context);
    z3.params_inc_ref(context, parameters);
    const timeout = Math.ceil(Math.min(LONGEST_CHECK_MS, deadline.remainingMs + 1));
    z3.params_set_uint(context, parameters, z3.mk_string_symbol(context, "timeout"), timeout);
    z3.params_set_uint(context, parameters, z3.mk_string_symbol(context, "rlimit"), MOST_STEPS);
    z3.solver_set_params(context, solver, parameters);
    z3.params_dec_ref(context, parameters);
    z3.solver_from_string(context, solver, script.commands.join("\n"));
    const error = z3.get_error_code(context);
    if (error) throw new Error(`Z3 refused a script: ${z3.get_error_msg(context, error)}`);
    const outcome: number = await z3.solver_check(context, solver);
    if (outcome <= 0) return outcome < 0 ? "unsat" : "unknown";
    const model = z3.solver_get_model(context, solver);
    z3.model_inc_ref(context, model);
    const values = new Map<string, Q.Rational>();
    for (let index = 0; index < z3.model_get_num_consts(context, model); index++) {
      const constant = z3.model_get_const_decl(context, model, index);
      const value = z3.model_get_const_interp(context, model, constant);
      const symbol = z3.get_symbol_string(context, z3.get_decl_name(context, constant));
      if (value) values.set(symbol, rationalNear(z3, context, value));
    }
    z3.model_dec_ref(context, model);
    return new Map([...script.symbols].map(([name, symbol]) => [name, values.get(symbol) ?? Q.ZERO]));
  } finally {
    z3.solver_dec_ref(context, solver);
    z3.del_context(context);
  }
}

function rationalNear(z3: Z3, context: Z3_context, value: Z3_ast): Q.Rational {
  const near = z3.is_algebraic_number(context, value)
    ? z3.get_algebraic_number_lower(context, value, 20)
    : value;
  if (!z3.is_numeral_ast(context, near)) return Q.ZERO;
  const [top = "0", bottom = "1"] = z3.get_numeral_string(context, near).split("/");
  return Q.of(BigInt(top), BigInt(bottom));
}
