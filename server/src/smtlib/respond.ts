/** Answers a script's steps as the solver of each dialect prints them. */
import { and, compare } from "../algebra/condition";
import { ONE } from "../algebra/expression";
import type { CommonOptions } from "../core/problem";
import type { Point } from "../core/variables";
import type { Partition } from "./assertions";
import { decide, type Decision, type Solver } from "./decide";
import { printString, printSymbol, printTerm, type Vocabulary } from "./print-term";
import { ScriptError } from "./s-expression";
import type { Interpolation, ModelRequest, Step } from "./script";

export interface Response {
  readonly output: string | ScriptError;
  /** Says what the output cannot, for standard error. */
  readonly remark?: string;
  /** A failure is a request that has no answer, and an error one that is not understood. */
  readonly outcome?: "failure" | "error";
}

export interface Session {
  readonly options: CommonOptions;
  readonly solver: Solver;
  readonly version: string;
}

export async function* respond(
  steps: Iterable<Step> | AsyncIterable<Step>,
  { options, solver, version }: Session,
): AsyncGenerator<Response> {
  const decisions = new WeakMap<Partition, Decision>();
  const info = new Map([
    [":name", '"Pinvar"'],
    [":version", printString(version)],
    [":error-behavior", "immediate-exit"],
  ]);
  const inSequence = (partition: Partition): Partition => {
    const { first, continues } = partition;
    const before = continues && decisions.get(continues.previous);
    if (!continues || before?.kind !== "unsat") return partition;
    return { ...partition, first: { ...first, holds: and(before.interpolant, continues.added.holds) } };
  };
  const decisionOn = async (partition: Partition, isSplit: boolean): Promise<Decision> => {
    const decision =
      decisions.get(partition) ??
      (await decide(inSequence(partition), isSplit ? "interpolant" : "emptiness", options, solver));
    decisions.set(partition, decision);
    if (decision.kind === "unknown") info.set(":reason-unknown", printString(decision.reason));
    return decision;
  };

  for await (const step of steps) {
    if (step.kind === "print") yield { output: step.text };
    else if (step.kind === "echo") yield { output: printString(step.text) };
    else if (step.kind === "refuse") yield { output: step.error, outcome: "error" };
    else if (step.kind === "get-info") {
      yield { output: info.has(step.key) ? `(${step.key} ${info.get(step.key)})` : "unsupported" };
    } else if (step.kind === "get-interpolant") {
      yield await interpolantResponse(step, (partition) => decisionOn(partition, true));
    } else {
      const decision = await decisionOn(step.check.partition, step.check.isSplit);
      yield step.kind === "check-sat" ? statusResponse(decision) : modelResponse(step, decision);
    }
  }
}

function statusResponse(decision: Decision): Response {
  if (decision.kind !== "unknown") return { output: decision.kind };
  return { output: "unknown", remark: `unknown: ${decision.reason}`, outcome: "failure" };
}

async function interpolantResponse(
  step: Interpolation,
  decisionOn: (partition: Partition) => Promise<Decision>,
): Promise<Response> {
  const { dialect, partitions, name } = step;
  const terms: string[] = [];
  for (const partition of partitions) {
    const decision = await decisionOn(partition);
    if (decision.kind !== "unsat") return noInterpolant(step, decision);
    terms.push(
      printTerm(decision.interpolant, vocabularyOf(partition, dialect === "cvc5" ? "real.pi" : "pi")),
    );
  }
  const list = terms.join(" ");
  if (dialect === "cvc5") return { output: `(define-fun ${printSymbol(name!)} () Bool ${list})` };
  return { output: dialect === "smtinterpol" ? `(${list})` : list };
}

function noInterpolant(step: Interpolation, decision: Decision): Response {
  if (step.dialect === "cvc5") {
    const { remark = "sat: the assertions do not imply the conjecture." } = statusResponse(decision);
    return { output: "fail", remark, outcome: "failure" };
  }
  if (decision.kind !== "unknown") return noAnswer(step, "interpolant", decision);
  const message = `No interpolant was proved. ${decision.reason}`;
  return { output: new ScriptError(step.command, "no-answer", message), outcome: "failure" };
}

function modelResponse(step: ModelRequest, decision: Decision): Response {
  return decision.kind === "sat"
    ? { output: modelOutput(step, decision.model) }
    : noAnswer(step, "model", decision);
}

function modelOutput({ kind, check, constants }: ModelRequest, model: Point): string {
  const vocabulary = vocabularyOf(check.partition, "real.pi");
  const entries = constants.map(({ symbol, sort, name }) => {
    const value = printTerm(
      sort === "Bool" ? compare(model.get(name)!, "==", ONE) : model.get(name)!,
      vocabulary,
    );
    return kind === "get-value"
      ? `(${printSymbol(symbol)} ${value})`
      : `\n  (define-fun ${printSymbol(symbol)} () ${sort} ${value})`;
  });
  return kind === "get-value" ? `(${entries.join(" ")})` : `(${entries.join("")}\n)`;
}

function noAnswer({ command }: Interpolation | ModelRequest, what: string, { kind }: Decision): Response {
  const output = new ScriptError(command, "no-answer", `There is no ${what}, since the answer is ${kind}.`);
  return { output, outcome: "failure" };
}

function vocabularyOf({ constants }: Partition, pi: Vocabulary["pi"]): Vocabulary {
  return { constants: new Map(constants.map((constant) => [constant.name, constant])), pi };
}
