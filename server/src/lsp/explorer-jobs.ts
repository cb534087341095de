/** The work behind plots, hints and certificates. It has workers of its own, so that it never waits for a long query. */
import type { CancellationToken } from "vscode-languageserver";
import { asMeasured } from "../core/problem";
import type { Result } from "../core/result";
import type { Annotation } from "../explorer/annotations";
import type { Choice, Exploration, Picture } from "../explorer/exploration";
import { WorkerPool } from "../jobs/pool";
import { certificateOf } from "../library/certificate";
import { drawingOptions } from "../library/common-options";
import type { Finished } from "./runs";

type Answered = Pick<Finished, "problem" | "result">;

export class ExplorerJobs {
  readonly pool = new WorkerPool({ size: 2 });
  private readonly smallPlots = new WeakMap<Result, Picture>();
  private readonly annotated = new WeakMap<Result, Promise<readonly Annotation[]>>();
  /** They are drawn one by one, which leaves a worker free for the panel. */
  private lastSmallPlot: Promise<unknown> = Promise.resolve();

  explore({ problem, result }: Answered, choice: Choice, token: CancellationToken): Promise<Exploration> {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    return this.pool.run("explore", { problem, answer: result, choice }, drawingOptions(problem), controller);
  }

  async sampledTable({ problem, result }: Answered): Promise<string> {
    if (problem.kind !== "expectation") throw new Error("Only a program has a table of sampled states.");
    return this.pool.run("sampledTable", { problem, answer: result }, drawingOptions(problem));
  }

  /** Draws ahead of time, since a hover cannot wait. If that fails, the hover goes without. */
  prepareSmallPlot({ problem, result }: Answered): void {
    if (problem.kind !== "interpolation") return;
    this.lastSmallPlot = this.lastSmallPlot
      .then(() => this.pool.run("draw", { problem, answer: result, size: "small" }, drawingOptions(problem)))
      .then(({ plots: [plot] }) => plot && this.smallPlots.set(result, plot))
      .catch(() => undefined);
  }

  smallPlot({ result }: Answered): Picture | undefined {
    return this.smallPlots.get(result);
  }

  async annotations({ problem, result }: Answered): Promise<readonly Annotation[]> {
    const measured = problem.kind === "expectation" && asMeasured(problem);
    if (!measured) return [];
    const { status, inductionFailures } = result;
    const loops = status === "proved" || status === "inductive" ? (result.loops ?? []) : [];
    if (loops.length === 0 && !inductionFailures?.length) return [];
    if (!this.annotated.has(result)) {
      const job = this.pool.run(
        "annotateLoops",
        { problem: measured, answer: { status, loops, inductionFailures } },
        drawingOptions(problem),
      );
      this.annotated.set(
        result,
        job.catch(() => []),
      );
    }
    return this.annotated.get(result)!;
  }

  certificate(title: string, { problem, result }: Answered): ReturnType<typeof certificateOf> {
    return certificateOf(title, result, problem.options, this.pool);
  }

  dispose(): Promise<void> {
    return this.pool.dispose();
  }
}
