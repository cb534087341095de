/** What the lowering of one file has found out so far. */
import type { Condition } from "../../algebra/condition";
import type { Expression } from "../../algebra/expression";
import type { Node } from "../../algebra/traverse";
import { enforceLimit } from "../../core/limits";
import type { Transition } from "../../core/system";
import type { VariableType } from "../../core/variables";
import type { Language } from "../syntax/source";
import { allItems, allTerms, type Call, type Item, type Name, type Term } from "../syntax/tree";
import type { Emitter } from "./emitter";
import type { Definition, Names } from "./names";

export interface Environment {
  readonly language: Language;
  readonly names: Names;
  /** A definition with an error has no binding. */
  readonly bindings: Map<Definition, Binding>;
  readonly variables: Map<string, VariableType>;
  /** Where each variable comes in the order of declaration. */
  readonly places: Map<string, number>;
  readonly ranges: Map<string, Condition>;
  readonly inputs: Set<string>;
  /** Of the term being lowered. */
  extent: Extent;
  /** The operations spent on the file so far. */
  work: number;
  /** Set within a statement, whose terms may draw and call. */
  emitter?: Emitter;
  /** Set where a query takes quantities, and gives what stands for one. */
  quantity?: (term: Name | Call) => Expression;
  /** How many calls and loops are being written out around the current term, and how many statements that has made. */
  expansions: number;
  expandedStatements: number;
}

export type Binding =
  | { readonly kind: "system"; readonly transitions: readonly Transition[]; readonly extent: Extent }
  | { readonly kind: "variable"; readonly value: Variable }
  | ArrayBinding
  | { readonly kind: "function"; readonly parameters: readonly Definition[]; readonly body: Term }
  /** `call` emits its body, and gives its result if it has one. */
  | { readonly kind: "procedure"; readonly call: (term: Call) => Expression | undefined }
  | { readonly kind: "value"; readonly value: Node; readonly extent?: Extent };

export interface ArrayBinding {
  readonly kind: "array";
  readonly name: string;
  readonly low: bigint;
  readonly elements: readonly Variable[];
}

export type Variable = Extract<Expression, { kind: "variable" }>;

/** How large a term is once written out, and what it mentions, even where that folds away as in `0 * x`. */
export interface Extent {
  size: number;
  readonly variables: Set<string>;
  /** Those of the `let`s that it uses. */
  readonly included: Set<Extent>;
}

export function createEnvironment(language: Language, names: Names): Environment {
  return {
    language,
    names,
    bindings: new Map(),
    variables: new Map(),
    places: new Map(),
    ranges: new Map(),
    inputs: new Set(),
    extent: emptyExtent(),
    work: 0,
    expansions: 0,
    expandedStatements: 0,
  };
}

/** Lowers a whole term, and says what it took. */
export function measured<T>(environment: Environment, lower: () => T): { value: T; extent: Extent } {
  const extent = (environment.extent = emptyExtent());
  return { value: lower(), extent };
}

/** Lowers a term that is no part of a statement, even if one is being lowered. */
export function purely<T>(environment: Environment, lower: () => T): T {
  const { emitter } = environment;
  environment.emitter = undefined;
  try {
    return lower();
  } finally {
    environment.emitter = emitter;
  }
}

export function withQuantity<T>(
  environment: Environment,
  quantity: Environment["quantity"],
  lower: () => T,
): T {
  const outer = environment.quantity;
  environment.quantity = quantity;
  try {
    return lower();
  } finally {
    environment.quantity = outer;
  }
}

export function variableNamed(name: string): Variable {
  return { kind: "variable", name };
}

/** The variables, declared outside the items, that they or the procedures that they call may assign. */
export function assignedBy(items: readonly Item[], { names, bindings }: Environment): Set<string> {
  const [assigned, bodies] = [new Set<string>(), new Set([items])];
  for (const body of bodies) {
    for (const item of allItems(body)) {
      for (const target of item.targets) {
        const binding = bindings.get(names.meanings.get(target)!);
        if (binding?.kind === "variable") assigned.add(binding.value.name);
        if (binding?.kind === "array") for (const { name } of binding.elements) assigned.add(name);
      }
      for (const term of allTerms(item.terms)) {
        const node = term.kind === "call" ? names.meanings.get(term.callee)?.node : undefined;
        if (node?.kind === "proc") bodies.add(node.parts);
      }
    }
  }
  return assigned;
}

export function grow(environment: Environment, operations: number): void {
  enforceLimit("expressionSize", (environment.extent.size += operations));
  // A `let` is lowered once, and its later uses only copy or negate it.
  spend(environment, Math.ceil(operations / 4));
}

/** Counts work towards the limit on the whole file. */
export function spend(environment: Environment, operations: number): void {
  enforceLimit("fileOperations", (environment.work += operations));
}

export function mentionedVariables(extent: Extent): Set<string> {
  const extents = new Set([extent]);
  const variables = new Set<string>();
  for (const reached of extents) {
    for (const name of reached.variables) variables.add(name);
    for (const included of reached.included) extents.add(included);
  }
  return variables;
}

function emptyExtent(): Extent {
  return { size: 0, variables: new Set(), included: new Set() };
}
