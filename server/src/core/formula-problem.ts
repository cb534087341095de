/** The queries about formulas other than those on just two of them. */
import type { Condition } from "../algebra/condition";
import type { Expression } from "../algebra/expression";
import type { Formula, InterpolationOptions } from "./problem";

export interface FormulaProblem<Goal extends FormulaGoal = FormulaGoal> {
  readonly kind: "formula";
  readonly goal: Goal;
  /** Whether to report a set that is empty. A person seldom means that; a tool may. */
  readonly reportsSlips?: boolean;
  readonly options: InterpolationOptions;
}

export type FormulaGoal = ValidityGoal | BoundGoal | TreeGoal;

/** The set has the variables of the claim too. */
export interface ValidityGoal {
  readonly kind: "prove";
  readonly set: Formula;
  readonly claim: Condition;
}

export interface BoundGoal {
  readonly kind: "bound";
  readonly set: Formula;
  readonly value: Expression;
  readonly relation: "<=" | ">=";
}

/** Asks for an interpolant at each node but the root. In a sequence, each node has the one before as its child. */
export interface TreeGoal {
  readonly kind: "tree";
  /** In post-order. */
  readonly nodes: readonly TreeNode[];
}

export interface TreeNode {
  readonly formula: Formula;
  readonly children: readonly number[];
}

export function sequenceOf(formulas: readonly Formula[]): TreeGoal {
  return {
    kind: "tree",
    nodes: formulas.map((formula, place) => ({ formula, children: place > 0 ? [place - 1] : [] })),
  };
}

/** The place at which a node's subtree starts. */
export function firstUnder(nodes: readonly Pick<TreeNode, "children">[], place: number): number {
  for (let child; (child = nodes[place]!.children[0]) !== undefined;) place = child;
  return place;
}

/** The variables that a node's subtree shares with the other nodes. */
export function sharedAt({ nodes }: TreeGoal, place: number): Set<string> {
  const first = firstUnder(nodes, place);
  const namesIn = (some: readonly TreeNode[]): string[] => some.flatMap(({ formula }) => formula.variables);
  const outside = new Set(namesIn(nodes.toSpliced(first, place + 1 - first)));
  return new Set(namesIn(nodes.slice(first, place + 1)).filter((name) => outside.has(name)));
}
