/* global process */
// Loaded ahead of the server, so that a signal kills its workers behind its back.
const workers = [];
process.on("worker", (worker) => workers.push(worker));
process.on("SIGUSR2", () => workers.splice(0).forEach((worker) => worker.terminate()));
