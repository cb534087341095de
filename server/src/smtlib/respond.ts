/** Answers a script's steps as the solver of each dialect prints them. */
import { and, not, type Condition } from "../algebra/condition";
import type { Claim } from "../core/claim";
import type { CommonOptions } from "../core/problem";
import { pointText } from "../core/variables";
import { interpolants, satisfiability, type Decision, type Setting } from "./decide";
import { valuesIn, type AlgebraicSolver } from "./model";
import { pair } from "./partitions";
import { printString, printSymbol, printTerm } from "./print-term";
import type { Check, CoreRequest, Interpolation, Step, ValueRequest } from "./requests";
import { ScriptError, type List } from "./s-expression";

export interface Response {
  readonly output: string | ScriptError;
  /** Says what the output cannot, for standard error. */
  readonly remark?: string;
  /** A failure is a request that has no answer, and an error one that is not understood. */
  readonly outcome?: "failure" | "error";
}

export interface Session extends Pick<Setting, "options" | "solver"> {
  readonly algebraic: (claim: Claim, options: CommonOptions) => ReturnType<AlgebraicSolver>;
  readonly version: string;
}

export async function* respond(
  steps: Iterable<Step> | AsyncIterable<Step>,
  session: Session,
): AsyncGenerator<Response> {
  const responder = new Responder(session);
  for await (const step of steps) yield await responder.answer(step);
}

class Responder {
  private readonly decisions = new WeakMap<Check | Interpolation, Decision>();
  /** What `get-interpolant-next` has yet to print. */
  private readonly alternatives = new WeakMap<Interpolation, string[]>();
  private readonly info: Map<string, string>;

  constructor(private readonly session: Session) {
    this.info = new Map([
      [":name", '"Pinvar"'],
      [":version", printString(session.version)],
      [":error-behavior", "continued-execution"],
    ]);
  }

  async answer(step: Step): Promise<Response> {
    switch (step.kind) {
      case "print":
        return { output: step.text };
      case "echo":
        return { output: printString(step.text) };
      case "refuse":
        return { output: step.error, outcome: "error" };
      case "get-info":
        return {
          output: this.info.has(step.key) ? `(${step.key} ${this.info.get(step.key)})` : "unsupported",
        };
      case "check-sat": {
        const conditions = [...step.assertions, ...step.assumptions].map(({ condition }) => condition);
        return statusResponse(this.record(step, await satisfiability(conditions, this.settingOf(step))));
      }
      case "get-model":
      case "get-value":
        return this.values(step);
      case "get-unsat-core":
      case "get-unsat-assumptions":
        return this.core(step);
      case "get-interpolant":
        return step.repeats ? this.nextInterpolant(step.repeats) : this.interpolants(step);
    }
  }

  private settingOf(step: Check | Interpolation): Setting {
    return { ...step, solver: this.session.solver, options: { ...this.session.options, ...step.options } };
  }

  private record(step: Check | Interpolation, decision: Decision): Decision {
    this.decisions.set(step, decision);
    if (decision.kind === "unknown") this.info.set(":reason-unknown", printString(decision.reason));
    return decision;
  }

  private async interpolants(step: Interpolation): Promise<Response> {
    const { dialect, check, continues, command } = step;
    const checked = check && this.decisions.get(check);
    if (checked?.kind === "sat") return noAnswer(command, "interpolant", checked);
    const before = continues && this.decisions.get(continues.previous);
    const nodes =
      before?.kind === "unsat"
        ? pair(and(before.interpolants[0]!, continues!.added), step.nodes[1]!.condition)
        : step.nodes;
    const decision = this.record(step, await interpolants(nodes, this.settingOf(step)));
    if (decision.kind === "unsat")
      return { output: written(step, decision.interpolants.map((own) => termOf(own, step)).join(" ")) };
    if (dialect === "cvc5") {
      const { remark = "sat: the assertions do not imply the conjecture." } = statusResponse(decision);
      return { output: "fail", remark, outcome: "failure" };
    }
    return decision.kind === "sat"
      ? noAnswer(command, "interpolant", decision)
      : failure(command, `No interpolant was proved. ${decision.reason}`);
  }

  /** The negated interpolant of the two formulas in the other order, and then both as negations. */
  private async nextInterpolant(request: Interpolation): Promise<Response> {
    const first = this.decisions.get(request)!;
    if (first.kind === "unsat" && !this.alternatives.has(request)) {
      const [phi, psi] = request.nodes.map(({ condition }) => condition);
      const dual = await interpolants(pair(psi!, phi!), this.settingOf(request));
      const found = [...first.interpolants, ...(dual.kind === "unsat" ? dual.interpolants.map(not) : [])];
      const texts = [
        ...found.map((own) => termOf(own, request)),
        ...found.map((own) => `(not ${termOf(not(own), request)})`),
      ];
      this.alternatives.set(request, [...new Set(texts)].slice(1));
    }
    const next = this.alternatives.get(request)?.shift();
    return next
      ? { output: written(request, next) }
      : { output: "fail", remark: "No other interpolant was found.", outcome: "failure" };
  }

  private async values(step: ValueRequest): Promise<Response> {
    const { kind, check, command, terms } = step;
    const decision = this.decisions.get(check)!;
    if (decision.kind !== "sat") return noAnswer(command, "model", decision);
    const values = await valuesIn(decision, step, (claim) =>
      this.session.algebraic(claim, this.settingOf(check).options),
    );
    if (!values) {
      const place = `${decision.radius ? `within ${decision.radius} of` : "at"} ${pointText(decision.model)}`;
      return failure(command, `A value is open, or has no closed form. The model lies ${place}.`);
    }
    if (kind === "get-value")
      return { output: `(${terms.map(({ text }, place) => `(${text} ${values[place]})`).join(" ")})` };
    return {
      output: `(${terms.map(({ text, value }, place) => `\n  (define-fun ${text} () ${value.sort} ${values[place]})`).join("")}\n)`,
    };
  }

  /** Leaves out halves, then quarters and so on, as long as the rest is proved to have no model. */
  private async core({ kind, check, command }: CoreRequest): Promise<Response> {
    const decision = this.decisions.get(check)!;
    if (decision.kind !== "unsat") return noAnswer(command, "core", decision);
    const assertions = check.assertions.map(({ condition, names: [name] }) => ({
      condition,
      text: name && printSymbol(name),
    }));
    const candidates = new Set<object>(
      kind === "get-unsat-core" ? assertions.filter(({ text }) => text) : check.assumptions,
    );
    const isListed = (own: object): boolean => candidates.has(own);
    let kept = [...assertions, ...check.assumptions];
    for (
      let size = Math.ceil(kept.filter(isListed).length / 2);
      size > 0;
      size = size > 1 ? Math.ceil(size / 2) : 0
    ) {
      const listed = kept.filter(isListed);
      for (let start = 0; start < listed.length; start += size) {
        const dropped = new Set(listed.slice(start, start + size));
        const rest = kept.filter((own) => !dropped.has(own));
        const outcome = await satisfiability(
          rest.map(({ condition }) => condition),
          this.settingOf(check),
        );
        if (outcome.kind === "unsat") kept = rest;
      }
    }
    return {
      output: `(${kept
        .filter(isListed)
        .map(({ text }) => text)
        .join(" ")})`,
    };
  }
}

function statusResponse(decision: Decision): Response {
  if (decision.kind !== "unknown") return { output: decision.kind };
  return { output: "unknown", remark: `unknown: ${decision.reason}`, outcome: "failure" };
}

function termOf(interpolant: Condition, { constants, dialect }: Interpolation): string {
  const byName = new Map(constants.map((constant) => [constant.name, constant]));
  return printTerm(interpolant, { constants: byName, pi: dialect === "cvc5" ? "real.pi" : "pi" });
}

function written({ dialect, name }: Interpolation, terms: string): string {
  if (dialect === "cvc5") return `(define-fun ${printSymbol(name!)} () Bool ${terms})`;
  return dialect === "smtinterpol" ? `(${terms})` : terms;
}

function noAnswer(command: List, what: string, { kind }: Decision): Response {
  return failure(command, `There is no ${what}, since the answer is ${kind}.`);
}

function failure(command: List, message: string): Response {
  return { output: new ScriptError(command, "no-answer", message), outcome: "failure" };
}
