/** What nodes contain. */
import { distinctBy, entryOf } from "./collections";
import type { Comparison } from "./condition";
import { print } from "./print";
import { nodesOf, variablesOf, type Node } from "./traverse";

/** The first of each set of nodes that read the same. */
export function distinct<T extends Node>(nodes: readonly T[]): T[] {
  return distinctBy(nodes, print);
}

/** Each once, inner ones first. */
export function comparisonsIn(...roots: Node[]): Comparison[] {
  return distinct(nodesOf(...roots).filter((node) => node.kind === "comparison"));
}

export function mentions(node: Node, name: string): boolean {
  return namesIn(node).has(name);
}

export function mentionsAny(node: Node, names: ReadonlySet<string>): boolean {
  return [...namesIn(node)].some((name) => names.has(name));
}

export function mentionsOnly(node: Node, names: Pick<ReadonlySet<string>, "has">): boolean {
  return [...namesIn(node)].every((name) => names.has(name));
}

/** The variables of a node, remembered. */
export function namesIn(node: Node): ReadonlySet<string> {
  return entryOf(names, node, () => variablesOf(node));
}

const names = new WeakMap<Node, ReadonlySet<string>>();
