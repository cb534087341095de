/** The equations x = b + P x of some states of a chain, in an order that suits a solver. */
import type { Edges } from "../../../program/chain";

/** Row i of P is the entries from `starts[i]` to `starts[i + 1]`. A column may come twice in it. */
export interface System {
  /** The state of each row. */
  readonly states: Int32Array;
  readonly starts: Int32Array;
  readonly columns: Int32Array;
  /** The chain's edge for each entry. */
  readonly edges: Int32Array;
  /** Where each strongly connected block of rows ends. No row has a column in a later block. */
  readonly blockEnds: readonly number[];
}

/** All other states count as 0. `arrange` may reorder the states of a block. */
export function systemOf(edges: Edges, isUnknown: Uint8Array, arrange?: (block: Int32Array) => void): System {
  const { states, blockEnds } = componentsOf(edges, isUnknown);
  if (arrange) blockEnds.forEach((end, block) => arrange(states.subarray(blockEnds[block - 1] ?? 0, end)));
  const rows = new Int32Array(edges.size).fill(-1);
  states.forEach((state, row) => (rows[state] = row));
  const starts = new Int32Array(states.length + 1);
  const columns = new Int32Array(edges.targets.length);
  const origins = columns.slice();
  let filled = 0;
  states.forEach((state, row) => {
    for (let edge = edges.firstEdges[state]!; edge < edges.lastEdges[state]!; edge++) {
      const column = rows[edges.targets[edge]!]!;
      if (column < 0) continue;
      columns[filled] = column;
      origins[filled++] = edge;
    }
    starts[row + 1] = filled;
  });
  return { states, starts, columns, edges: origins.subarray(0, filled), blockEnds };
}

/** Tarjan's algorithm, without recursion. Within a block, the states that a chain met last come first. */
function componentsOf(
  { size, firstEdges, lastEdges, targets }: Edges,
  isUnknown: Uint8Array,
): Pick<System, "states" | "blockEnds"> {
  const states = new Int32Array(isUnknown.reduce((total, mark) => total + mark, 0));
  const blockEnds: number[] = [];
  const [ranks, lows] = [new Int32Array(size), new Int32Array(size)];
  const nextEdges = Int32Array.from(firstEdges);
  const [path, open]: [number[], number[]] = [[], []];
  let [entered, placed] = [0, 0];
  const enter = (state: number): void => {
    ranks[state] = lows[state] = ++entered;
    path.push(state);
    open.push(state);
  };
  for (let root = 0; root < size; root++) {
    if (isUnknown[root] && !ranks[root]) enter(root);
    while (path.length > 0) {
      const state = path.at(-1)!;
      if (nextEdges[state]! < lastEdges[state]!) {
        const next = targets[nextEdges[state]!]!;
        if (isUnknown[next] && !ranks[next]) enter(next);
        else {
          if (isUnknown[next]) lows[state] = Math.min(lows[state]!, lows[next]!);
          nextEdges[state]!++;
        }
        continue;
      }
      path.pop();
      if (lows[state]! < ranks[state]!) continue;
      const first = placed;
      for (let member = -1; member !== state; lows[member] = size + 1)
        states[placed++] = member = open.pop()!;
      if (placed > first + 1) states.subarray(first, placed).sort().reverse();
      blockEnds.push(placed);
    }
  }
  return { states, blockEnds };
}
