/** What nodes contain. */
import { distinctBy, entryOf } from "./collections";
import type { Comparison } from "./condition";
import { print } from "./print";
import { childrenOf, nodesOf, variablesOf, type Node } from "./traverse";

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
  for (const name of namesIn(node)) if (names.has(name)) return true;
  return false;
}

export function mentionsOnly(node: Node, names: Pick<ReadonlySet<string>, "has">): boolean {
  for (const name of namesIn(node)) if (!names.has(name)) return false;
  return true;
}

/** The variables of a node, remembered. */
export function namesIn(node: Node): ReadonlySet<string> {
  return names.get(node) ?? entryOf(names, node, () => variablesOf(node));
}

const names = new WeakMap<Node, ReadonlySet<string>>();

/** The same function, computed once for equal nodes. It forgets them all when they grow many. */
export function rememberedByValue<T extends Node, Value>(compute: (node: T) => Value): (node: T) => Value {
  const known = new Map<string, { node: T; value: Value }>();
  let characters = 0;
  return (node) => {
    const text = print(node);
    const earlier = known.get(text);
    if (earlier && hasSameKinds(earlier.node, node)) return earlier.value;
    const value = compute(node);
    if ((characters += text.length) > MOST_REMEMBERED_CHARACTERS) {
      known.clear();
      characters = text.length;
    }
    known.set(text, { node, value });
    return value;
  };
}

const MOST_REMEMBERED_CHARACTERS = 200_000;

/** A text alone may have two meanings in two files: `pi` is a constant in one, and a variable in the other. */
function hasSameKinds(a: Node, b: Node): boolean {
  if (a === b || a.kind !== b.kind) return a === b;
  if (a.kind === "series" && !hasSameKinds(a.term, (b as typeof a).term)) return false;
  const own = childrenOf(a);
  const other = childrenOf(b);
  return own.length === other.length && own.every((child, place) => hasSameKinds(child, other[place]!));
}
