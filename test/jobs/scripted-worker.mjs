// A worker that misbehaves as its request's input says.
/* global process */
import { parentPort, threadId } from "node:worker_threads";

const reply = (message) => parentPort.postMessage(message);

const behaviours = {
  answer: () => reply({ kind: "done", output: { status: "proved", ms: 0, threadId }, isSpent: false }),
  spin() {
    reply({ kind: "progress", activity: "spinning" });
    for (;;);
  },
  offerAndSpin() {
    reply({ kind: "offer", answer: { status: "inductive" } });
    for (;;);
  },
  offerAndThrow() {
    reply({ kind: "offer", answer: { status: "proved" } });
    throw new Error("out of order");
  },
  exit: () => process.exit(7),
  hoard() {
    for (const hoard = []; ;) hoard.push({ numbers: new Array(1000).fill(hoard.length) });
  },
};

parentPort.on("message", ({ input }) => behaviours[input.behaviour]());
reply({ kind: "ready" });
