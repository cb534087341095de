/** The median of what `once` gives over some turns, which count from 0. */
export async function median(turns: number, once: (turn: number) => Promise<number>): Promise<number> {
  const values: number[] = [];
  for (let turn = 0; turn < turns; turn++) values.push(await once(turn));
  return values.sort((a, b) => a - b)[Math.floor(turns / 2)]!;
}

/** The wall time of an action, in milliseconds. */
export async function timed(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The median wall time of an action. Each turn gets a seed of its own, from 1. */
export function medianTime(turns: number, action: (seed: number) => unknown): Promise<number> {
  return median(turns, (turn) => timed(() => action(turn + 1)));
}
