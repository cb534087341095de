/** Runs quick queries again once typing pauses. */
import type { Boards } from "./boards";

const PAUSE_MS = 150;
/** How long after a keystroke an editor is left to show its old lenses and hints. */
const LONGEST_HOLD_MS = 1200;

interface Burst {
  readonly timers: NodeJS.Timeout[];
  readonly settled: Promise<void>;
  readonly settle: () => void;
}

export class LiveRuns {
  private readonly bursts = new Map<string, Burst>();

  constructor(
    private readonly boards: Boards,
    private readonly seconds: () => number,
  ) {}

  noteEdit(uri: string): void {
    const last = this.bursts.get(uri);
    last?.timers.forEach(clearTimeout);
    let settle = last?.settle;
    const settled = last?.settled ?? new Promise<void>((resolve) => (settle = resolve));
    const end = (): void => {
      if (this.bursts.get(uri) !== burst) return;
      this.bursts.delete(uri);
      burst.timers.forEach(clearTimeout);
      burst.settle();
    };
    const timers = [setTimeout(() => void this.rerun(uri, end), PAUSE_MS), setTimeout(end, LONGEST_HOLD_MS)];
    const burst: Burst = { timers, settled, settle: settle! };
    this.bursts.set(uri, burst);
  }

  /**
   * Waits for the answers that an edit has called for. An editor keeps its old lenses until it gets new ones, so
   * they change once, from answer to answer, and do not flicker through "stale" and "running".
   */
  async settled(uri: string): Promise<void> {
    const board = this.boards.get(uri);
    const isAwaited =
      board?.quickAndStale(this.seconds()).length ||
      board?.entries.some(({ progress }) => progress.kind === "running" && progress.isLive);
    if (isAwaited) await this.bursts.get(uri)?.settled;
  }

  private async rerun(uri: string, end: () => void): Promise<void> {
    const problems = (this.boards.get(uri)?.quickAndStale(this.seconds()) ?? []).map(
      ({ query }) => query.problem,
    );
    // A text with errors has no problems. Its user is most likely in the middle of a word.
    if (problems.includes(undefined)) return;
    await Promise.all(problems.map((problem) => this.boards.runs.start(problem!, true)));
    end();
  }
}
