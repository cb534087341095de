/**
 * The queries of one document and their runs. A run belongs to the meaning of a problem, never to a
 * place in the text, so a result survives other edits, goes stale with the first edit that changes
 * the meaning, and comes back with an undo.
 */
import type { Problem } from "../core/problem";
import type { Result } from "../core/result";
import { problemKey } from "../jobs/key";
import type { WorkerPool } from "../jobs/pool";
import type { Query } from "../language/semantics/analyse";
import type { QueryState } from "./protocol";

export type Progress =
  | { readonly kind: "idle" }
  | { readonly kind: "running"; readonly activity: string }
  | Finished
  /** The query has a result, but for a text that meant something else. */
  | { readonly kind: "stale" };

export interface Finished {
  readonly kind: "finished";
  readonly problem: Problem;
  readonly result: Result;
  /** Numbers the runs of a document. */
  readonly run: number;
}

export interface Entry {
  readonly id: number;
  readonly query: Query;
  readonly progress: Progress;
  /** Whether it is the last query that was run by itself. */
  readonly isChosen: boolean;
}

export type Solver = Pick<WorkerPool, "solve">;

interface Run {
  readonly controller: AbortController;
  progress: Progress;
}

interface Slot {
  readonly id: number;
  readonly query: Query;
  /** The key of the last run that this query had. */
  lastKey?: string;
}

/** How many runs, and how many queries, are kept for an undo. */
const REMEMBERED = 50;

export class QueryBoard {
  private slots: Slot[] = [];
  /** Queries that have left the text, as they often do for a moment while the user types. */
  private departed: Slot[] = [];
  private nextId = 0;
  private nextRun = 0;
  private chosenId?: number;
  private readonly runs = new Map<string, Run>();
  private readonly keys = new WeakMap<Problem, string>();

  constructor(
    private readonly solver: Solver,
    private readonly onChange: () => void,
    private readonly onProgress: () => void,
  ) {}

  get entries(): Entry[] {
    return this.slots.map((slot) => ({
      id: slot.id,
      query: slot.query,
      progress: this.progressOf(slot),
      isChosen: slot.id === this.chosenId,
    }));
  }

  /** Takes the queries of a new version. While it has errors, jobs go on: the user is still typing. */
  update(queries: readonly Query[], hasErrors: boolean): void {
    const predecessors = matchSlots(this.slots, this.departed, queries);
    const staying = new Set(predecessors);
    this.departed = [...this.departed, ...this.slots].filter((slot) => !staying.has(slot)).slice(-REMEMBERED);
    this.slots = queries.map((query, index) => ({ id: this.nextId++, ...predecessors[index], query }));
    if (hasErrors || this.runs.size === 0) return;
    const unused = new Map(this.runs);
    for (const slot of this.slots) {
      const key = this.keyOf(slot);
      if (key === undefined || !this.runs.has(key)) continue;
      slot.lastKey = key;
      unused.delete(key);
    }
    for (const key of unused.keys()) this.abort(key);
    for (const key of [...unused.keys()].slice(0, -REMEMBERED)) this.runs.delete(key);
  }

  /** Runs one query anew, or every query that has no answer yet. */
  run(id?: number): void {
    this.chosenId = id ?? this.chosenId;
    for (const slot of this.select(id)) {
      const progress = this.progressOf(slot);
      const isAnswered = progress.kind === "finished" && progress.result.status !== "unknown";
      if (progress.kind !== "running" && !(isAnswered && id === undefined)) void this.start(slot);
    }
    this.onChange();
  }

  cancel(id?: number): void {
    const keys = id === undefined ? [...this.runs.keys()] : this.select(id).map((slot) => slot.lastKey);
    for (const key of keys) if (key !== undefined) this.abort(key);
    this.onChange();
  }

  private async start(slot: Slot): Promise<void> {
    const { problem } = slot.query;
    if (!problem) return;
    const key = this.keyOf(slot)!;
    const run: Run = { controller: new AbortController(), progress: { kind: "running", activity: "" } };
    this.runs.set(key, run);
    for (const twin of this.slots) if (this.keyOf(twin) === key) twin.lastKey = key;
    const onProgress = (activity: string): void => {
      run.progress = { kind: "running", activity };
      this.onProgress();
    };
    // The pool rejects only a job that was cancelled.
    const result = await this.solver
      .solve(problem, { signal: run.controller.signal, onProgress })
      .catch(() => undefined);
    if (!result) return;
    run.progress = { kind: "finished", problem, result, run: this.nextRun++ };
    this.onChange();
  }

  private abort(key: string): void {
    const run = this.runs.get(key);
    if (run?.progress.kind !== "running") return;
    this.runs.delete(key);
    run.controller.abort();
    for (const slot of [...this.slots, ...this.departed]) if (slot.lastKey === key) slot.lastKey = undefined;
  }

  private progressOf(slot: Slot): Progress {
    if (slot.lastKey === undefined) return { kind: "idle" };
    const progress = this.runs.get(slot.lastKey)?.progress;
    const isCurrent = progress?.kind === "running" || this.keyOf(slot) === slot.lastKey;
    return progress && isCurrent ? progress : { kind: "stale" };
  }

  private select(id?: number): Slot[] {
    return this.slots.filter((slot) => id === undefined || slot.id === id);
  }

  private keyOf({ query: { problem } }: Slot): string | undefined {
    if (problem && !this.keys.has(problem)) this.keys.set(problem, problemKey(problem));
    return problem && this.keys.get(problem);
  }
}

export function stateOf(progress: Progress): QueryState["state"] {
  return progress.kind === "finished" ? progress.result.status : progress.kind;
}

export function finishedOf(entries: readonly Entry[]): (Finished & { readonly query: Query })[] {
  return entries.flatMap(({ query, progress }) =>
    progress.kind === "finished" ? [{ ...progress, query }] : [],
  );
}

/** For each query, the slot that it was before: one with its text, or else the one that was edited into it. */
function matchSlots(
  slots: readonly Slot[],
  departed: readonly Slot[],
  queries: readonly Query[],
): (Slot | undefined)[] {
  const known = [...slots, ...departed];
  const byText = new Map<string, Slot[]>(known.map(({ query }) => [query.text, []]));
  for (const slot of known) byText.get(slot.query.text)!.push(slot);
  const matches = queries.map(({ text }) => byText.get(text)?.shift());
  if (slots.length !== queries.length) return matches;
  const taken = new Set(matches);
  const edited = slots.filter((slot) => !taken.has(slot));
  return matches.map((slot) => slot ?? edited.shift());
}
