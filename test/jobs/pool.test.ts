import { expect, onTestFinished, test } from "vitest";
import { WorkerPool } from "../../server/src/jobs/pool";

function scriptedPool(options = {}) {
  const pool = new WorkerPool({
    script: new URL("scripted-worker.mjs", import.meta.url),
    size: 1,
    ...options,
  });
  onTestFinished(() => pool.dispose());
  const ask = (behaviour, timeout = 100, control = {}) =>
    pool.solve({ behaviour, options: { seed: 1, timeout } }, control);
  return { pool, ask };
}

test("queued jobs share a warm worker", async () => {
  const { ask } = scriptedPool();
  const results = await Promise.all([ask("answer"), ask("answer"), ask("answer")]);
  expect(results.map(({ status }) => status)).toEqual(["proved", "proved", "proved"]);
  expect(new Set(results.map(({ threadId }) => threadId)).size).toBe(1);
});

test.each([
  ["spin", 0.01, "time", /Time ran out after 0.01 s/],
  ["hoard", 100, "memory", /limit of 32 MB/],
  ["exit", 100, "crash", /stopped with code 7/],
  ["offerAndThrow", 100, "crash", /out of order/],
])(
  "a worker that does %s gives unknown, and the next job runs",
  async (behaviour, timeout, cause, reason) => {
    const { ask } = scriptedPool({ memoryMb: 32 });
    const [broken, next] = await Promise.all([ask(behaviour, timeout), ask("answer")]);
    expect(broken).toMatchObject({
      status: "unknown",
      interrupted: cause,
      reason: expect.stringMatching(reason),
    });
    expect(next.status).toBe("proved");
  },
);

test("the best answer so far stands when time runs out", async () => {
  expect(await scriptedPool().ask("offerAndSpin", 1)).toMatchObject({
    status: "inductive",
    interrupted: "time",
  });
});

test("a running job can be cancelled while another worker answers", async () => {
  const { ask } = scriptedPool({ size: 2 });
  const controller = new AbortController();
  let spinning;
  await new Promise((onProgress) => (spinning = ask("spin", 100, { signal: controller.signal, onProgress })));
  expect((await ask("answer")).status).toBe("proved");
  controller.abort(new Error("no longer wanted"));
  await expect(spinning).rejects.toThrow("no longer wanted");
});

test("closing the pool cancels running and waiting jobs", async () => {
  const { pool, ask } = scriptedPool();
  const outcomes = Promise.allSettled([ask("spin"), ask("answer")]);
  await pool.dispose();
  expect((await outcomes).map(({ status }) => status)).toEqual(["rejected", "rejected"]);
  await expect(ask("answer")).rejects.toThrow("closed");
});

test("workers that cannot start fail their jobs", async () => {
  const { ask } = scriptedPool({ script: new URL("missing.mjs", import.meta.url), size: 2 });
  const results = await Promise.all([ask("answer"), ask("answer"), ask("answer")]);
  expect(results.map(({ interrupted }) => interrupted)).toEqual(["crash", "crash", "crash"]);
});

test("an answer counts although the main thread was too busy to read it in time", async () => {
  const { ask } = scriptedPool();
  await ask("answer");
  await new Promise(setImmediate);
  const answer = ask("answer", 0.01);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);
  expect((await answer).status).toBe("proved");
});
