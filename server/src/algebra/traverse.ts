import { all, any, compare, type Condition } from "./condition";
import {
  bracket,
  call,
  divide,
  guardingBracketsOf,
  isGuarded,
  isTotal,
  ONE,
  power,
  product,
  remainder,
  sealed,
  sum,
  type Expression,
} from "./expression";
import * as Q from "./rational";
import { withOperands } from "./series";

export type Node = Expression | Condition;

export function isCondition(node: Node): node is Condition {
  return node.kind === "truth" || node.kind === "comparison" || node.kind === "and" || node.kind === "or";
}

export function childrenOf(node: Node): readonly Node[] {
  switch (node.kind) {
    case "sum":
      return node.terms;
    case "product":
      return node.factors;
    case "quotient":
    case "remainder":
      return [node.dividend, node.divisor];
    case "power":
      return [node.base, node.exponent];
    case "call":
    case "and":
    case "or":
      return node.operands;
    case "series":
      return [node.low, node.high, ...node.free];
    case "bracket":
      return [node.condition];
    case "comparison":
      return [node.left, node.right];
    default:
      return [];
  }
}

/** Every node under the roots, children first; a shared node comes once. */
export function nodesOf(...roots: Node[]): Node[] {
  const seen = new Set<Node>();
  const visit = (node: Node): void => {
    if (seen.has(node)) return;
    childrenOf(node).forEach(visit);
    seen.add(node);
  };
  roots.forEach(visit);
  return [...seen];
}

/** The names of the variables, in order of first appearance. */
export function variablesOf(...roots: Node[]): Set<string> {
  const names = new Set<string>();
  const seen = new Set<Node>();
  const visit = (node: Node): void => {
    if (node.kind === "variable") names.add(node.name);
    else if (node.kind !== "number" && seen.size < seen.add(node).size) childrenOf(node).forEach(visit);
  };
  roots.forEach(visit);
  return names;
}

export interface Rewriter {
  /** `original` is the node as it was. The rebuilt one may have folded to a part that is already rewritten. */
  readonly expression?: (expression: Expression, original: Node) => Expression;
  readonly condition?: (condition: Condition) => Condition;
}

export type SameSort<T extends Node> = T extends Condition ? Condition : Expression;

/** Rebuilds from the leaves up: each node gets its rewritten children, then goes through the rewriter. */
export function rewrite<T extends Node>(root: T, rewriter: Rewriter): SameSort<T> {
  const done = new Map<Node, Node>();
  const visit = (node: Node): Node => {
    if (node.kind === "variable" || node.kind === "number") return rewriter.expression?.(node, node) ?? node;
    const known = done.get(node);
    if (known) return known;
    const before = childrenOf(node);
    const after = before.map(visit);
    const isSame = after.every((child, index) => child === before[index]);
    const rebuilt = isSame ? node : withSameGuards(node, after, visit);
    const rewritten = isCondition(rebuilt)
      ? rewriter.condition?.(rebuilt)
      : rewriter.expression?.(rebuilt, node);
    done.set(node, rewritten ?? rebuilt);
    return rewritten ?? rebuilt;
  };
  return visit(root) as SameSort<T>;
}

/** Replaces variables, all at once. */
export function substitute<T extends Node>(root: T, values: ReadonlyMap<string, Expression>): SameSort<T> {
  return rewrite(root, {
    expression: (node, original) => (original.kind === "variable" && values.get(original.name)) || node,
  });
}

/**
 * Rebuilds a node so that its old brackets guard it, and no others. With 0 for y, `[x != 0] * y / x` still has a
 * value everywhere; with `[x != 0]` for y, `y / x` still has none at x = 0.
 */
function withSameGuards(node: Node, children: Node[], rewritten: (part: Node) => Node): Node {
  if (node.kind !== "product" && node.kind !== "quotient") return withChildren(node, children);
  const operands = children as Expression[];
  if (!isGuarded(node) && !operands.some(isGuarded)) return withChildren(node, children);
  const isRestTotal = (place: number): boolean =>
    isTotal(
      node.kind === "product"
        ? { kind: "product", factors: operands.with(place, ONE) }
        : divide(ONE, operands[1]!),
    );
  const lost: Expression[] = [];
  const parts = (node.kind === "product" ? node.factors : [node.dividend]).map((part, place) => {
    const child = operands[place]!;
    if (child === part) return child;
    const own = guardingBracketsOf(part).flatMap((guard) =>
      guardingBracketsOf(rewritten(guard) as Expression),
    );
    const hasLost = own.length > 0 && child.kind === "number" && Q.isZero(child.value);
    const hasGained = guardingBracketsOf(child).some((guard) => !own.includes(guard));
    if (!(hasLost || hasGained) || isRestTotal(place)) return child;
    lost.push(...own);
    return sealed(child);
  });
  const rebuilt = withChildren(node, [...parts, ...operands.slice(parts.length)]) as Expression;
  return lost.length === 0 ? rebuilt : product([...lost, rebuilt]);
}

function withChildren(node: Node, children: Node[]): Node {
  const operands = children as Expression[];
  const { 0: first, 1: second } = operands as [Expression, Expression];
  switch (node.kind) {
    case "sum":
      return sum(operands);
    case "product":
      return product(operands);
    case "quotient":
      return divide(first, second);
    case "remainder":
      return remainder(first, second);
    case "power":
      return power(first, second);
    case "call":
      return call(node.name, operands);
    case "series":
      return withOperands(node, operands);
    case "bracket":
      return bracket(children[0] as Condition);
    case "comparison":
      return compare(first, node.relation, second);
    case "and":
      return all(children as Condition[]);
    case "or":
      return any(children as Condition[]);
    default:
      return node;
  }
}
