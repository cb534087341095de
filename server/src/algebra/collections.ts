/** Lists of nodes. */
import type { Comparison } from "./condition";
import { print } from "./print";
import { nodesOf, type Node } from "./traverse";

/** The first of each set of nodes that read the same. */
export function distinct<T extends Node>(nodes: readonly T[]): T[] {
  const byText = new Map<string, T>();
  for (const node of nodes) if (!byText.has(print(node))) byText.set(print(node), node);
  return [...byText.values()];
}

/** Each once, inner ones first. */
export function comparisonsIn(...roots: Node[]): Comparison[] {
  return distinct(nodesOf(...roots).filter((node) => node.kind === "comparison"));
}

/** Each two items once, in their order. */
export function pairsOf<T>(items: readonly T[]): [T, T][] {
  return items.flatMap((first, index) => items.slice(index + 1).map((second): [T, T] => [first, second]));
}
