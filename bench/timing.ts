/** The median of what `once` gives over some turns, which count from 0. */
export async function median(turns: number, once: (turn: number) => Promise<number>): Promise<number> {
  const values: number[] = [];
  for (let turn = 0; turn < turns; turn++) values.push(await once(turn));
  return middleOf(values);
}

/** The wall time of an action, in milliseconds. */
export async function timed(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Slow actions get fewer turns, so that the whole table takes minutes. */
const ENOUGH_MS = 1500;

/** The median wall time of an action, over at most so many turns. Each gets a seed of its own, from 1. */
export async function medianTime(turns: number, action: (seed: number) => unknown): Promise<number> {
  const values: number[] = [];
  const end = performance.now() + ENOUGH_MS;
  while (values.length < turns && performance.now() < end)
    values.push(await timed(() => action(values.length + 1)));
  return middleOf(values);
}

function middleOf(values: number[]): number {
  return values.sort((a, b) => a - b)[Math.floor(values.length / 2)]!;
}
