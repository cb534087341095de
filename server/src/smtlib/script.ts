/** Reads a script into the steps that answer it. */
import { enforceLimit } from "../core/limits";
import { AssertionStack } from "./assertions";
import { REQUESTS, type State, type Step } from "./requests";
import {
  argumentsOf,
  headOf,
  itemsOf,
  readExpressions,
  ScriptError,
  sketch,
  Unfinished,
  type List,
  type SExpression,
} from "./s-expression";
import { isKnownLogic, Settings } from "./settings";
import { withinLimits } from "./term";

/** Throws a `ScriptError` at the first fault. */
export function readScript(text: string): Step[] {
  const reader = new ScriptReader();
  const steps = reader.read(text, true);
  if (reader.fault) throw reader.fault;
  return steps;
}

/** Reads a script piece by piece, as it arrives from a tool that waits for each answer. It keeps no finished command. */
export class ScriptReader {
  /** The first one. */
  fault?: ScriptError;
  /** After `(exit)`, or a text that cannot be split into commands. */
  isOver = false;
  private rest = "";
  private offset = 0;
  private readonly state = newState();

  /** The steps of the commands that this piece completes. */
  read(piece: string, isLast: boolean): Step[] {
    const [text, start] = [this.rest + piece, this.offset];
    const steps: Step[] = [];
    const textOf = ({ span }: SExpression): string => text.slice(span.start - start, span.end - start);
    try {
      const here: List = { kind: "list", items: [], span: { start, end: start } };
      withinLimits(here, () => enforceLimit("fileCharacters", text.length));
      for (const command of readExpressions(text, start)) {
        const step = this.stepOrRefusal(command, textOf);
        if (step) steps.push(step);
        this.offset = command.span.end;
        this.isOver = headOf(command) === "exit";
        if (this.isOver) break;
      }
    } catch (error) {
      if (!(error instanceof ScriptError)) throw error;
      this.isOver = isLast || !(error instanceof Unfinished);
      if (this.isOver) steps.push(this.refusal(error));
    }
    this.rest = text.slice(this.offset - start);
    return steps;
  }

  /** A faulty command changes nothing, and the script goes on after it. */
  private stepOrRefusal(command: SExpression, textOf: (term: SExpression) => string): Step | undefined {
    const name = headOf(command);
    if (command.kind !== "list" || name === undefined)
      throw new ScriptError(command, "syntax", "Expected an SMT-LIB command, such as (assert …).");
    const { state } = this;
    try {
      const request = REQUESTS.get(name);
      const step = withinLimits(command, () =>
        request ? request(command, state, textOf) : execute(name, command, state),
      );
      return step ?? (state.settings.printsSuccess ? { kind: "print", text: "success" } : undefined);
    } catch (error) {
      if (!(error instanceof ScriptError)) throw error;
      state.stack.hasGap ||= !/^(get|check|set|declare|define)-/.test(name);
      return this.refusal(error);
    }
  }

  private refusal(error: ScriptError): Step {
    this.fault ??= error;
    return { kind: "refuse", error };
  }
}

function newState(): State {
  return {
    stack: new AssertionStack(),
    settings: new Settings(),
    check: undefined,
    interpolation: undefined,
  };
}

const UNSUPPORTED: Step = { kind: "print", text: "unsupported" };

/** The commands that change the state. */
function execute(name: string, command: List, state: State): Step | undefined {
  const { stack, settings } = state;
  if (name === "set-info" || name === "exit") return undefined;
  if (name === "set-logic") return isKnownLogic(argumentsOf(command, 1)[0]!) ? undefined : UNSUPPORTED;
  if (name === "set-option") {
    const isKnown = settings.set(command);
    stack.keepsDeclarations = settings.keepsDeclarations;
    return isKnown ? undefined : UNSUPPORTED;
  }
  if (/^(get|check)-/.test(name)) throw unsupported(name, command);
  state.interpolation = undefined;
  if (!name.startsWith("define-")) state.check = undefined;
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
    // Scripts often declare a sort that they never use. A constant of that sort is refused.
    case "declare-sort":
      return void argumentsOf(command, 1, 2);
    case "define-sort": {
      const [symbol, parameters, body] = argumentsOf(command, 3);
      return void stack.defineSort(symbol!, parameters!, body!);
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
      return void Object.assign(state, newState());
    default:
      throw unsupported(name, command);
  }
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
