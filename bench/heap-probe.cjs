/* global process, require, gc, BroadcastChannel */
// Loaded ahead of the server and each of its workers. On a signal, each collects its garbage and tells its heap.
/* eslint-disable @typescript-eslint/no-require-imports */
const { appendFileSync } = require("node:fs");
const { isMainThread } = require("node:worker_threads");

const channel = new BroadcastChannel("heap");
channel.unref();
channel.onmessage = tell;
if (isMainThread) {
  const workers = new Set();
  process.on("worker", (worker) => workers.add(worker.once("exit", () => workers.delete(worker))));
  process.on("SIGUSR2", () => {
    appendFileSync(process.env.HEAP_LOG, `${workers.size + 1}\n`);
    tell();
    channel.postMessage(null);
  });
}

function tell() {
  gc();
  const { heapUsed, rss } = process.memoryUsage();
  appendFileSync(process.env.HEAP_LOG, `${heapUsed} ${rss}\n`);
}
