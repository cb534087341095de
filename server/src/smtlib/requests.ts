/** The commands that ask for something, each with all that its answer needs. */
import type { Condition } from "../algebra/condition";
import type { CommonOptions } from "../core/problem";
import type { AssertionStack, DeclaredConstant, Snapshot } from "./assertions";
import { byConjecture, byGroups, byNames, type Part } from "./partitions";
import { printSymbol } from "./print-term";
import { argumentsOf, itemsOf, ScriptError, sketch, type List, type SExpression } from "./s-expression";
import type { Settings } from "./settings";
import { constant, type Value } from "./value";

export type Step =
  | { readonly kind: "print" | "echo"; readonly text: string }
  | { readonly kind: "get-info"; readonly key: string }
  | { readonly kind: "refuse"; readonly error: ScriptError }
  | Check
  | ValueRequest
  | CoreRequest
  | Interpolation;

export interface Check extends Snapshot {
  readonly kind: "check-sat";
  readonly assumptions: readonly { readonly text: string; readonly condition: Condition }[];
  readonly options: Partial<CommonOptions>;
}

export interface ValueRequest {
  readonly kind: "get-model" | "get-value";
  readonly command: List;
  readonly check: Check;
  readonly terms: readonly { readonly text: string; readonly value: Value }[];
}

export interface CoreRequest {
  readonly kind: "get-unsat-core" | "get-unsat-assumptions";
  readonly command: List;
  readonly check: Check;
}

export interface Interpolation extends Snapshot {
  readonly kind: "get-interpolant";
  readonly command: List;
  readonly dialect: "smtinterpol" | "mathsat" | "cvc5";
  /** A tree in post-order. */
  readonly nodes: readonly Part[];
  /** The `check-sat` of the same formulas. */
  readonly check?: Check;
  /** What cvc5 calls the interpolant. */
  readonly name?: string;
  /** For cvc5, the request whose answers this one's must differ from. */
  readonly repeats?: Interpolation;
  /** For MathSAT, the request whose interpolant and the added assertions must imply this one's. */
  readonly continues?: { readonly previous: Interpolation; readonly added: Condition };
  readonly options: Partial<CommonOptions>;
}

export interface State {
  readonly stack: AssertionStack;
  readonly settings: Settings;
  /** The last such requests, as long as the assertions stand as they did then. */
  check: Check | undefined;
  interpolation: Interpolation | undefined;
}

type Request = (command: List, state: State, textOf: (term: SExpression) => string) => Step;

export const REQUESTS: ReadonlyMap<string, Request> = new Map<string, Request>([
  ["check-sat", (command, state) => checkOf(argumentsOf(command, 0), state, sketch)],
  [
    "check-sat-assuming",
    (command, state, textOf) => checkOf(itemsOf(argumentsOf(command, 1)[0]!), state, textOf),
  ],
  [
    "get-interpolants",
    (command, state) =>
      interpolationOf(command, state, "smtinterpol", (snapshot) => byNames(command, snapshot)),
  ],
  ["get-interpolant", oneInterpolant],
  ["get-interpol", oneInterpolant],
  ["get-interpolant-next", nextInterpolant],
  ["get-interpol-next", nextInterpolant],
  ["get-model", model],
  ["get-value", values],
  [
    "get-unsat-core",
    (command, state) => ({ kind: "get-unsat-core", command, check: lastCheck(command, state) }),
  ],
  [
    "get-unsat-assumptions",
    (command, state) => ({ kind: "get-unsat-assumptions", command, check: lastCheck(command, state) }),
  ],
  [
    "get-option",
    (command, { settings }) => ({
      kind: "print",
      text: settings.get(onlyArgument(command)) ?? "unsupported",
    }),
  ],
  ["get-info", info],
  ["echo", (command) => ({ kind: "echo", text: onlyArgument(command) })],
]);

function onlyArgument(command: List): string {
  return sketch(argumentsOf(command, 1)[0]!);
}

function info(command: List, { stack }: State): Step {
  const key = onlyArgument(command);
  return key === ":assertion-stack-levels"
    ? { kind: "print", text: `(${key} ${stack.depth})` }
    : { kind: "get-info", key };
}

function checkOf(terms: readonly SExpression[], state: State, textOf: (term: SExpression) => string): Check {
  const { stack, settings } = state;
  const assumptions = terms.map((term) => ({ text: textOf(term), condition: stack.proposition(term).holds }));
  return (state.check = { kind: "check-sat", ...stack.snapshot(), assumptions, options: settings.options });
}

function lastCheck(command: List, { check }: State): Check {
  if (check) return check;
  throw new ScriptError(command, "syntax", `${sketch(command.items[0]!)} must follow check-sat.`);
}

function model(command: List, state: State): Step {
  const check = lastCheck(command, state);
  const termOf = ({ symbol, name, sort }: DeclaredConstant): ValueRequest["terms"][number] => ({
    text: printSymbol(symbol),
    value: constant(name, sort),
  });
  return { kind: "get-model", command, check, terms: check.constants.map(termOf) };
}

function values(command: List, state: State, textOf: (term: SExpression) => string): Step {
  const check = lastCheck(command, state);
  const terms = itemsOf(argumentsOf(command, 1)[0]!).map((term) => ({
    text: textOf(term),
    value: state.stack.value(term),
  }));
  return { kind: "get-value", command, check, terms };
}

function interpolationOf(
  command: List,
  state: State,
  dialect: Interpolation["dialect"],
  split: (snapshot: Snapshot) => Pick<Interpolation, "nodes" | "name" | "continues">,
): Interpolation {
  const snapshot = state.stack.snapshot();
  const check = dialect === "cvc5" ? undefined : state.check;
  const assumed = check?.assumptions ?? [];
  const assertions = [
    ...snapshot.assertions,
    ...assumed.map(({ condition }) => ({ condition, names: [], groups: [] })),
  ];
  const { options } = state.settings;
  const request = {
    kind: "get-interpolant",
    command,
    dialect,
    check,
    options,
    ...snapshot,
    assertions,
  } as const;
  return (state.interpolation = { ...request, ...split(request) });
}

function oneInterpolant(command: List, state: State): Step {
  const [first, second, grammar] = argumentsOf(command, 1, Infinity) as [
    SExpression,
    SExpression?,
    SExpression?,
  ];
  if (grammar) throw new ScriptError(grammar, "unsupported", "Unsupported grammar for the interpolant.");
  const previous = state.interpolation;
  if (!second)
    return interpolationOf(command, state, "mathsat", (snapshot) => byGroups(first, snapshot, previous));
  if (first.kind === "list") {
    const message =
      "Unsupported get-interpolant of two formulas. Assert the first, and write (get-interpolant I (not SECOND)).";
    throw new ScriptError(command, "unsupported", message);
  }
  const [name, conjecture] = [state.stack.freshSymbol(first), state.stack.proposition(second)];
  return interpolationOf(command, state, "cvc5", (snapshot) => ({
    name,
    nodes: byConjecture(conjecture, snapshot),
  }));
}

function nextInterpolant(command: List, { interpolation }: State): Step {
  if (interpolation?.dialect === "cvc5") return { ...interpolation, command, repeats: interpolation };
  throw new ScriptError(
    command,
    "syntax",
    "get-interpolant-next must follow (get-interpolant NAME CONJECTURE).",
  );
}
