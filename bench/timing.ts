/** The median wall time of an action, in milliseconds. Turns count from 1. */
export async function median(turns: number, action: (turn: number) => unknown): Promise<number> {
  const times: number[] = [];
  for (let turn = 1; turn <= turns; turn++) {
    const start = performance.now();
    await action(turn);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[Math.floor(turns / 2)]!;
}
