/** Reads a script into the steps that answer it. */
import { enforceLimit } from "../core/limits";
import { AssertionStack, type DeclaredConstant, type Partition } from "./assertions";
import {
  argumentsOf,
  headOf,
  itemsOf,
  readExpressions,
  ScriptError,
  sketch,
  symbolOf,
  Unfinished,
  type List,
  type SExpression,
} from "./s-expression";
import { withinLimits } from "./term";

export type Step =
  | { readonly kind: "print"; readonly text: string }
  | { readonly kind: "echo"; readonly text: string }
  | { readonly kind: "get-info"; readonly key: string }
  /** A request that cannot be met, and that changes nothing. */
  | { readonly kind: "refuse"; readonly error: ScriptError }
  | { readonly kind: "check-sat"; readonly check: Check }
  | ModelRequest
  | Interpolation;

export interface ModelRequest {
  readonly kind: "get-model" | "get-value";
  readonly check: Check;
  readonly constants: readonly DeclaredConstant[];
  readonly command: List;
}

export interface Interpolation {
  readonly kind: "get-interpolant";
  readonly dialect: "smtinterpol" | "mathsat" | "cvc5";
  /** One for each interpolant, in order. */
  readonly partitions: readonly Partition[];
  /** What cvc5 calls the interpolant. */
  readonly name?: string;
  readonly command: List;
}

/** A `check-sat` takes the partition of the first interpolant that is asked of the same assertions, if that has been read. */
export interface Check {
  partition: Partition;
  isSplit: boolean;
}

interface State {
  stack: AssertionStack;
  printsSuccess: boolean;
  /** The last `check-sat`, as long as the assertions stand as they did then. */
  check?: Check;
}

/** Throws a `ScriptError` at the first fault. */
export function readScript(text: string): Step[] {
  const reader = new ScriptReader();
  const steps = reader.read(text, true);
  if (reader.fault) throw reader.fault;
  return steps;
}

/** Reads a script piece by piece, as it arrives from a tool that waits for each answer. */
export class ScriptReader {
  /** All the pieces so far. */
  text = "";
  /** The first one. */
  fault?: ScriptError;
  /** After `(exit)`, or a fault that would change what the script asserts. */
  isOver = false;
  private offset = 0;
  private readonly state: State = { stack: new AssertionStack(), printsSuccess: false };

  /** The steps of the commands that this piece completes. */
  read(piece: string, isLast: boolean): Step[] {
    this.text += piece;
    const steps: Step[] = [];
    try {
      withinLimits({ kind: "list", items: [], span: { start: 0, end: 0 } }, () =>
        enforceLimit("fileCharacters", this.text.length),
      );
      for (const command of readExpressions(this.text, this.offset)) {
        const step = this.stepOrRefusal(command);
        if (step) steps.push(step);
        this.offset = command.span.end;
        this.isOver = headOf(command) === "exit";
        if (this.isOver) break;
      }
    } catch (error) {
      if (!(error instanceof ScriptError)) throw error;
      if (error instanceof Unfinished && !isLast) return steps;
      this.isOver = true;
      steps.push(this.refusal(error));
    }
    return steps;
  }

  /** A faulty request changes nothing, so the script goes on after it. */
  private stepOrRefusal(command: SExpression): Step | undefined {
    try {
      return stepOf(command, this.state);
    } catch (error) {
      if (error instanceof ScriptError && headOf(command)?.startsWith("get-")) return this.refusal(error);
      throw error;
    }
  }

  private refusal(error: ScriptError): Step {
    this.fault ??= error;
    return { kind: "refuse", error };
  }
}

function stepOf(command: SExpression, state: State): Step | undefined {
  const name = headOf(command);
  if (command.kind !== "list" || name === undefined) {
    throw new ScriptError(command, "syntax", "Expected an SMT-LIB command, such as (assert …).");
  }
  const step = withinLimits(command, () => request(name, command, state) ?? execute(name, command, state));
  return step ?? (state.printsSuccess ? { kind: "print", text: "success" } : undefined);
}

/** The commands that print something. */
function request(name: string, command: List, state: State): Step | undefined {
  switch (name) {
    case "check-sat":
      argumentsOf(command, 0);
      state.check = { partition: state.stack.whole(), isSplit: false };
      return { kind: "check-sat", check: state.check };
    case "get-interpolants":
    case "get-interpolant":
    case "get-interpol": {
      const step = interpolation(name, command, state.stack);
      if (step.dialect !== "cvc5" && state.check && !state.check.isSplit) {
        Object.assign(state.check, { partition: step.partitions[0], isSplit: true });
      }
      return step;
    }
    case "get-model":
    case "get-value":
      return modelRequest(name, command, state.check);
    case "get-info":
      return { kind: "get-info", key: sketch(argumentsOf(command, 1)[0]!) };
    case "echo":
      return { kind: "echo", text: sketch(argumentsOf(command, 1)[0]!) };
    default:
      return /^(get|check)-/.test(name) ? { kind: "refuse", error: unsupported(name, command) } : undefined;
  }
}

function modelRequest(kind: ModelRequest["kind"], command: List, check: Check | undefined): Step {
  if (!check)
    return { kind: "refuse", error: new ScriptError(command, "syntax", `${kind} must follow check-sat.`) };
  const { constants } = check.partition;
  if (kind === "get-model") return { kind, check, constants, command };
  const bySymbol = new Map(constants.map((constant) => [constant.symbol, constant]));
  const terms = itemsOf(argumentsOf(command, 1)[0]!);
  const other = terms.find((term) => term.kind !== "symbol" || !bySymbol.has(term.text));
  if (!other) return { kind, check, constants: terms.map((term) => bySymbol.get(symbolOf(term))!), command };
  const message = `Unsupported get-value of ${sketch(other)}, which is no declared constant.`;
  return { kind: "refuse", error: new ScriptError(other, "unsupported", message) };
}

function interpolation(name: string, command: List, stack: AssertionStack): Interpolation {
  const kind = "get-interpolant";
  if (name === "get-interpolants") {
    const partitions = stack.splitByNames(argumentsOf(command, 2, Infinity));
    return { kind, command, dialect: "smtinterpol", partitions };
  }
  const [first, second, grammar] = argumentsOf(command, 1, Infinity);
  if (grammar) throw new ScriptError(grammar, "unsupported", "Unsupported grammar for the interpolant.");
  if (!second) return { kind, command, dialect: "mathsat", partitions: [stack.splitByGroups(first!)] };
  if (first!.kind === "list") {
    const message =
      "Unsupported get-interpolant of two formulas. Assert the first, and write (get-interpolant I (not SECOND)).";
    throw new ScriptError(command, "unsupported", message);
  }
  return {
    kind,
    command,
    dialect: "cvc5",
    partitions: [stack.splitByConjecture(first!, second)],
    name: symbolOf(first!),
  };
}

/** The commands that change the state. */
function execute(name: string, command: List, state: State): undefined {
  if (name === "set-option") return setOption(command, state);
  if (name === "set-info" || name === "exit") return undefined;
  const { stack } = state;
  if (name === "set-logic")
    return void (stack.isLinear = /(LI?RA|RDL)$/.test(sketch(argumentsOf(command, 1)[0]!)));
  state.check = undefined;
  switch (name) {
    case "declare-const": {
      const [symbol, sort] = argumentsOf(command, 2);
      return void stack.declare(symbol!, sort!);
    }
    case "declare-fun": {
      const [symbol, parameters, sort] = argumentsOf(command, 3);
      if (itemsOf(parameters!).length === 0) return void stack.declare(symbol!, sort!);
      const signature = `${sketch(symbol!)} ${sketch(parameters!)} ${sketch(sort!)}`;
      throw new ScriptError(symbol!, "unsupported", `Unsupported uninterpreted function ${signature}.`);
    }
    case "define-const": {
      const [symbol, sort, body] = argumentsOf(command, 3);
      return void stack.define(symbol!, [], sort!, body!);
    }
    case "define-fun": {
      const [symbol, parameters, sort, body] = argumentsOf(command, 4);
      return void stack.define(symbol!, itemsOf(parameters!), sort!, body!);
    }
    case "assert":
      return void stack.assert(argumentsOf(command, 1)[0]!);
    case "push": {
      const levels = levelsOf(command);
      enforceLimit("scriptNesting", stack.depth + levels);
      for (let level = 0; level < levels; level++) stack.push();
      return undefined;
    }
    case "pop": {
      const depth = stack.depth - levelsOf(command);
      if (depth < 0) throw new ScriptError(command, "syntax", "This pops more levels than were pushed.");
      return depth < stack.depth ? void stack.popTo(depth) : undefined;
    }
    case "reset-assertions":
      return void stack.popTo(-1);
    case "reset":
      return void Object.assign(state, { stack: new AssertionStack(), printsSuccess: false });
    default:
      throw unsupported(name, command);
  }
}

/** Other options choose among the methods of other solvers, and mean nothing here. */
function setOption(command: List, state: State): undefined {
  const [key, value] = argumentsOf(command, 1, 2).map((item) => sketch(item));
  if (key === ":print-success") state.printsSuccess = value === "true";
  if (key === ":global-declarations") state.stack.keepsDeclarations = value === "true";
}

function levelsOf(command: List): number {
  const amount: SExpression | undefined = argumentsOf(command, 0, 1)[0];
  if (!amount) return 1;
  if (/^\d+$/.test(sketch(amount))) return Number(sketch(amount));
  throw new ScriptError(amount, "syntax", "Expected a number of levels.");
}

function unsupported(name: string, command: List): ScriptError {
  return new ScriptError(command.items[0]!, "unsupported", `Unsupported command ${name}.`);
}
