/** Z3 as WebAssembly, loaded on first use. Its `unsat` is trusted, and its models are checked. */
import type { init, Z3_ast, Z3_context, Z3_solver } from "z3-solver";
import * as Q from "../../algebra/rational";
import type { Claim, Verdict } from "../../core/claim";
import type { Deadline } from "../../core/deadline";
import { toPoint } from "../../core/variables";
import { isCounterexample } from "../points/point-check";
import { relaxedToReals, scriptOf } from "./claim-script";

type Z3 = Awaited<ReturnType<typeof init>>["Z3"];

/** A model gives values by symbol. */
type Answer = "unsat" | "unknown" | ReadonlyMap<string, ModelValue>;

interface ModelValue {
  /** In SMT-LIB, with `root-obj` for an irrational number. */
  readonly text: string;
  readonly near: Q.Rational;
}

/** Z3's own count of steps, which is the same on every machine. */
const MOST_STEPS = 3_000_000;
export const FEW_STEPS = 300_000;
/** Z3 does not look at the clock inside a long step. This long after the deadline, its threads are ended. */
const GRACE_MS = 1_000;
const MOST_MEGABYTES = 500;
/** The library copies a script onto its stack. */
const LONGEST_SCRIPT = 1_000_000;

export async function decideByZ3(claim: Claim, deadline: Deadline, mostSteps = MOST_STEPS): Promise<Verdict> {
  const relaxed = relaxedToReals(claim);
  const scripts = [...(relaxed ? [relaxed] : []), claim].map(scriptOf);
  const suspects: Map<string, number>[] = [];
  for (const { commands, symbols } of scripts) {
    const answer = await askZ3(commands.join("\n"), deadline, mostSteps);
    if (answer === "unsat") return { kind: "valid", provers: ["z3"] };
    deadline.check();
    if (answer === "unknown") continue;
    const values = [...symbols].map(([name, symbol]) => [name, answer.get(symbol)?.near ?? Q.ZERO] as const);
    const point = toPoint(new Map(values));
    if (isCounterexample(claim, point)) return { kind: "counterexample", point };
    suspects.push(new Map(values.map(([name, value]) => [name, Q.toNumber(value)])));
  }
  return { kind: "unknown", reason: "Z3 could not decide it.", suspects };
}

/** Whether Z3 proves a claim in so few steps that another solver, or another version of Z3, should too. */
export async function isEasyForZ3(claim: Claim, deadline: Deadline): Promise<boolean> {
  return (await decideByZ3(claim, deadline, FEW_STEPS)).kind === "valid";
}

/** Z3's own counterexample to a claim that is known to fail, with algebraic numbers. Only for a polynomial claim. */
export async function algebraicCounterexample(
  claim: Claim,
  deadline: Deadline,
): Promise<Map<string, string> | undefined> {
  const { commands, symbols, approximated } = scriptOf(claim);
  const model = approximated.length > 0 ? "unknown" : await askZ3(commands.join("\n"), deadline, MOST_STEPS);
  if (typeof model === "string") return undefined;
  return new Map(
    [...symbols].flatMap(([name, symbol]) => (model.has(symbol) ? [[name, model.get(symbol)!.text]] : [])),
  );
}

let lastTurn: Promise<unknown> = Promise.resolve();

/** Checks wait their turn, since the library allows no other call while one runs. */
export async function askZ3(script: string, deadline: Deadline, mostSteps: number): Promise<Answer> {
  if (script.length > LONGEST_SCRIPT) return "unknown";
  const turn = lastTurn.then(() => ask(script, deadline, mostSteps));
  lastTurn = turn.catch(() => undefined);
  return turn;
}

let instance: Awaited<ReturnType<typeof init>> | undefined;

async function ask(script: string, deadline: Deadline, mostSteps: number): Promise<Answer> {
  const library = await import("./z3-solver");
  // By default Z3 prints to file descriptor 1, which carries JSON or the language server protocol.
  const { Z3: z3, em } = (instance ??= await library.init({ print: console.error }));
  z3.global_param_set("memory_max_size", `${MOST_MEGABYTES}`);
  const config = z3.mk_config();
  const context = z3.mk_context(config);
  z3.del_config(config);
  const timeout = Math.ceil(deadline.remainingMs + 1);
  const solver = solverFor(z3, context, script, timeout, mostSteps);
  let watchdog: ReturnType<typeof setTimeout> | undefined;
  const overrun = new Promise<undefined>((resolve) => {
    watchdog = setTimeout(() => resolve(undefined), timeout + GRACE_MS);
  });
  // A check is rejected when its thread runs out of memory.
  const outcome = await Promise.race([z3.solver_check(context, solver).catch(() => undefined), overrun]);
  clearTimeout(watchdog);
  if (outcome === undefined) {
    instance = undefined;
    await library.killThreads(em);
    return "unknown";
  }
  const { Z3_L_FALSE, Z3_L_TRUE } = library.Z3_lbool;
  const answer =
    outcome === Z3_L_TRUE ? modelOf(z3, context, solver) : outcome === Z3_L_FALSE ? "unsat" : "unknown";
  z3.solver_dec_ref(context, solver);
  z3.del_context(context);
  return answer;
}

function solverFor(
  z3: Z3,
  context: Z3_context,
  script: string,
  timeout: number,
  mostSteps: number,
): Z3_solver {
  const solver = z3.mk_solver(context);
  z3.solver_inc_ref(context, solver);
  const parameters = z3.mk_params(context);
  z3.params_inc_ref(context, parameters);
  z3.params_set_uint(context, parameters, z3.mk_string_symbol(context, "timeout"), timeout);
  z3.params_set_uint(context, parameters, z3.mk_string_symbol(context, "rlimit"), mostSteps);
  z3.solver_set_params(context, solver, parameters);
  z3.params_dec_ref(context, parameters);
  z3.solver_from_string(context, solver, script);
  const error = z3.get_error_code(context);
  if (error) throw new Error(`Z3 refused a script: ${z3.get_error_msg(context, error)}`);
  return solver;
}

function modelOf(z3: Z3, context: Z3_context, solver: Z3_solver): Map<string, ModelValue> {
  const model = z3.solver_get_model(context, solver);
  z3.model_inc_ref(context, model);
  const values = new Map<string, ModelValue>();
  for (let index = 0; index < z3.model_get_num_consts(context, model); index++) {
    const constant = z3.model_get_const_decl(context, model, index);
    const value = z3.model_get_const_interp(context, model, constant);
    const symbol = z3.get_symbol_string(context, z3.get_decl_name(context, constant));
    if (value)
      values.set(symbol, {
        text: z3.ast_to_string(context, value).replace(/\s+/g, " "),
        near: rationalNear(z3, context, value),
      });
  }
  z3.model_dec_ref(context, model);
  return values;
}

function rationalNear(z3: Z3, context: Z3_context, value: Z3_ast): Q.Rational {
  const near = z3.is_algebraic_number(context, value)
    ? z3.get_algebraic_number_lower(context, value, 20)
    : value;
  if (!z3.is_numeral_ast(context, near)) return Q.ZERO;
  const [top = "0", bottom = "1"] = z3.get_numeral_string(context, near).split("/");
  return Q.of(BigInt(top), BigInt(bottom));
}
