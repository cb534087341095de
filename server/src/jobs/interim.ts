/** What is known of a problem while its job runs. */
import type { Estimate } from "../core/expectation-details";
import type { Problem } from "../core/problem";
import type { Answer } from "../core/result";
import type { JobResult } from "./interruption";
import type { WorkerPool } from "./pool";

export interface Interim {
  readonly activity: string;
  readonly best?: Answer;
  readonly estimate?: Estimate;
}

export interface Watch {
  readonly signal?: AbortSignal;
  readonly onInterim: (interim: Interim) => void;
}

/** Most queries are answered sooner, and never pay for an estimate. */
const ESTIMATE_AFTER_MS = 250;
const ESTIMATE_TIMEOUT = 10;

/** Solves a problem in one pool. Once that has taken a while, the other simulates it. */
export async function solveWatched(
  [pool, sidePool]: readonly [WorkerPool, WorkerPool],
  problem: Problem,
  { signal, onInterim }: Watch,
): Promise<JobResult> {
  let interim: Interim = { activity: "" };
  let timer: NodeJS.Timeout | undefined;
  const over = new AbortController();
  const note = (news: Partial<Interim>): void => {
    if (!over.signal.aborted) onInterim((interim = { ...interim, ...news }));
  };
  const estimate = (): void => {
    if (problem.kind !== "expectation") return;
    sidePool.run("estimate", problem, { seed: problem.options.seed, timeout: ESTIMATE_TIMEOUT }, over).then(
      (estimate) => note({ estimate }),
      () => undefined,
    );
  };
  // Only a job that has left the queue reports progress.
  const onProgress = (activity: string): void => {
    timer ??= setTimeout(estimate, ESTIMATE_AFTER_MS);
    note({ activity });
  };
  try {
    return await pool.solve(problem, { signal, onProgress, onOffer: (best) => note({ best }) });
  } finally {
    over.abort();
    clearTimeout(timer);
  }
}
