import { entryOf } from "../algebra/collections";

/**
 * The same function, computed once for the same keys, so that a check costs nothing after the search that made it.
 * The keys must hold all that the value depends on. Objects count by identity, and are not kept alive.
 */
export function memoised<Operands extends unknown[], Value>(
  compute: (...operands: Operands) => Value,
  keysOf: (...operands: NoInfer<Operands>) => readonly unknown[] = (...operands) => operands,
): (...operands: Operands) => Value {
  const root: Branch<Value> = {};
  return (...operands) => {
    let branch = root;
    for (const key of keysOf(...operands)) {
      const table =
        typeof key === "object" ? (branch.objects ??= new WeakMap()) : (branch.others ??= new Map());
      branch = entryOf<object, Branch<Value>>(table, key as object, () => ({}));
    }
    return (branch.known ??= { value: compute(...operands) }).value;
  };
}

interface Branch<Value> {
  objects?: WeakMap<object, Branch<Value>>;
  others?: Map<unknown, Branch<Value>>;
  known?: { value: Value };
}
