/** The entry point of a worker thread. */
import { parentPort } from "node:worker_threads";
import { createContext } from "../core/context";
import { interruptionOf, type JobResult } from "./interruption";
import type { Reply, Request } from "./protocol";
import { TASKS, type Task } from "./tasks";

// Standard output carries JSON or the language server protocol, which a chatty solver would corrupt.
console.log = console.info = console.error;

parentPort!.on("message", (request: Request) => void serve(request));
reply({ kind: "ready" });

async function serve({ task, input, options }: Request): Promise<void> {
  const context = createContext(options, {
    progress: (activity) => reply({ kind: "progress", activity }),
    offer: (answer) => reply({ kind: "offer", answer }),
  });
  if (task === "solve") context.progress("starting");
  const run: Task = TASKS[task];
  try {
    const output = await run(input as never, context);
    // A failure inside WebAssembly can leave a solver broken for good.
    const interrupted = task === "solve" && (output as JobResult).interrupted;
    const isSpent = interrupted === "crash" || interrupted === "memory";
    reply({ kind: "done", output, isSpent });
  } catch (error) {
    reply({ kind: "failed", interruption: interruptionOf(error, options) });
  }
}

function reply(message: Reply): void {
  parentPort!.postMessage(message);
}
