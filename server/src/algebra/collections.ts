/** Lists, sets and tables of anything. */

/** One item for each key, in the order in which the keys first come. */
export function distinctBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[] {
  const byKey = new Map<string, T>();
  for (const item of items) {
    const key = keyOf(item);
    if (!byKey.has(key)) byKey.set(key, item);
  }
  return [...byKey.values()];
}

/** `flatMap`, at a fraction of its cost in V8. */
export function concatenated<T, Part>(items: readonly T[], partsOf: (item: T) => readonly Part[]): Part[] {
  const all: Part[] = [];
  for (let index = 0; index < items.length; index++) {
    const parts = partsOf(items[index]!);
    for (let place = 0; place < parts.length; place++) all.push(parts[place]!);
  }
  return all;
}

/** `new Map(map)`, without an array for each entry. */
export function copyOf<Key, Value>(map: ReadonlyMap<Key, Value>): Map<Key, Value> {
  const copy = new Map<Key, Value>();
  map.forEach((value, key) => copy.set(key, value));
  return copy;
}

/** The items of each source in turn, none before it is asked for. */
export function* chained<T>(...sources: Iterable<T>[]): Generator<T> {
  for (const source of sources) yield* source;
}

/** `map`, of no item before it is asked for. */
export function* mapped<T, Image>(items: Iterable<T>, imageOf: (item: T) => Image): Generator<Image> {
  for (const item of items) yield imageOf(item);
}

/** The items of each key, in their order. */
export function groupedBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) entryOf(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** Each two items once, in their order. */
export function pairsOf<T>(items: readonly T[]): [T, T][] {
  return items.flatMap((first, index) => items.slice(index + 1).map((second): [T, T] => [first, second]));
}

/** The starts, and all that can be reached from them in any number of steps. */
export function reachedFrom<T>(starts: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const reached = new Set(starts);
  for (const item of reached) for (const other of next(item)) reached.add(other);
  return reached;
}

/** A `Map` or a `WeakMap`. */
interface Table<Key, Value> {
  get(key: Key): Value | undefined;
  has(key: Key): boolean;
  set(key: Key, value: Value): unknown;
}

/** The table's entry for a key, which is computed on first use. */
export function entryOf<Key, Value>(
  table: Table<Key, Value>,
  key: Key,
  compute: () => NoInfer<Value>,
): Value {
  const known = table.get(key);
  if (known !== undefined || table.has(key)) return known as Value;
  const value = compute();
  table.set(key, value);
  return value;
}

/** The same function, computed once for each argument. */
export function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => entryOf(known, key, () => compute(key));
}

/** The same function, computed on first use. */
export function once<Value>(compute: () => Value): () => Value {
  const known = remembered<undefined, Value>(compute);
  return () => known(undefined);
}
