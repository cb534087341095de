/** What the lowering of one file has found out so far. */
import type { Condition } from "../../algebra/condition";
import type { Expression } from "../../algebra/expression";
import type { Node } from "../../algebra/traverse";
import { enforceLimit } from "../../core/limits";
import type { Transition } from "../../core/system";
import type { VariableType } from "../../core/variables";
import type { Language } from "../syntax/source";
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
  /** Set in the statements of a .pgcl file. */
  truncatesSubtraction: boolean;
}

export type Binding =
  | { readonly kind: "system"; readonly transitions: readonly Transition[]; readonly extent: Extent }
  | { readonly kind: "variable"; readonly value: Expression }
  | { readonly kind: "array"; readonly low: bigint; readonly elements: readonly Expression[] }
  | { readonly kind: "value"; readonly value: Node; readonly extent?: Extent };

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
    truncatesSubtraction: false,
  };
}

/** Lowers a whole term, and says what it took. */
export function measured<T>(environment: Environment, lower: () => T): { value: T; extent: Extent } {
  const extent = (environment.extent = emptyExtent());
  return { value: lower(), extent };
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
