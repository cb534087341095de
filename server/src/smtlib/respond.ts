/** Answers a script's steps as the solver of each dialect prints them. */
import { compare } from "../algebra/condition";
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
  /** What the response rests on. */
  readonly decision?: Decision;
}

export interface Session {
  readonly options: CommonOptions;
  readonly solver: Solver;
  readonly version: string;
}

export async function* respond(
  steps: readonly Step[],
  { options, solver, version }: Session,
): AsyncGenerator<Response> {
  const decisions = new Map<Partition, Decision>();
  const info = new Map([
    [":name", '"Pinvar"'],
    [":version", printString(version)],
    [":error-behavior", "immediate-exit"],
  ]);
  const decisionOn = async (partition: Partition, isSplit: boolean): Promise<Decision> => {
    const decision =
      decisions.get(partition) ??
      (await decide(partition, isSplit ? "interpolant" : "emptiness", options, solver));
    decisions.set(partition, decision);
    if (decision.kind === "unknown") info.set(":reason-unknown", printString(decision.reason));
    return decision;
  };

  for (const step of steps) {
    if (step.kind === "print") yield { output: step.text };
    else if (step.kind === "echo") yield { output: printString(step.text) };
    else if (step.kind === "refuse") yield { output: step.error };
    else if (step.kind === "get-info") {
      yield { output: info.has(step.key) ? `(${step.key} ${info.get(step.key)})` : "unsupported" };
    } else if (step.kind === "get-interpolant") {
      const decision = await decisionOn(step.partition, true);
      yield { output: interpolantOutput(step, decision), decision };
    } else {
      const { partition, isSplit } = step.check;
      const decision = await decisionOn(partition, isSplit);
      if (step.kind === "check-sat") yield { output: decision.kind, decision };
      else if (decision.kind === "sat") yield { output: modelOutput(step, decision.model), decision };
      else yield { output: noAnswer(step, "model", decision), decision };
    }
  }
}

function interpolantOutput(step: Interpolation, decision: Decision): Response["output"] {
  const { dialect, partition, name } = step;
  if (decision.kind !== "unsat") return dialect === "cvc5" ? "fail" : noAnswer(step, "interpolant", decision);
  const term = printTerm(
    decision.interpolant,
    vocabularyOf(partition, dialect === "cvc5" ? "real.pi" : "pi"),
  );
  if (dialect === "cvc5") return `(define-fun ${printSymbol(name!)} () Bool ${term})`;
  return dialect === "smtinterpol" ? `(${term})` : term;
}

function modelOutput({ kind, check, constants }: ModelRequest, model: Point): string {
  const vocabulary = vocabularyOf(check.partition, "real.pi");
  const entries = constants.map(({ symbol, sort, name }) => {
    const value = printTerm(
      sort === "Bool" ? compare(model.get(name)!, ">=", ONE) : model.get(name)!,
      vocabulary,
    );
    return kind === "get-value"
      ? `(${printSymbol(symbol)} ${value})`
      : `\n  (define-fun ${printSymbol(symbol)} () ${sort} ${value})`;
  });
  return kind === "get-value" ? `(${entries.join(" ")})` : `(${entries.join("")}\n)`;
}

function noAnswer(
  { command }: Pick<Interpolation, "command">,
  what: string,
  { kind }: Decision,
): ScriptError {
  return new ScriptError(command, "no-answer", `There is no ${what}, since the answer is ${kind}.`);
}

function vocabularyOf({ constants }: Partition, pi: Vocabulary["pi"]): Vocabulary {
  return { constants: new Map(constants.map((constant) => [constant.name, constant])), pi };
}
