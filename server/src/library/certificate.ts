import type { CommonOptions } from "../core/problem";
import type { Answer } from "../core/result";
import type { WorkerPool } from "../jobs/pool";
import { certificate, type Certificate } from "../smtlib/certificate";

/** Of a proved answer. A step with terms such as `sin(x)` becomes a check only if Z3 can easily redo it. */
export function certificateOf(
  title: string,
  answer: Answer,
  options: CommonOptions,
  pool: WorkerPool,
): Promise<Certificate> {
  return certificate(title, answer, (claim) => pool.run("confirm", claim, options).catch(() => false));
}
