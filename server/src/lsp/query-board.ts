/** The queries of one document. Each keeps its identity while it and the text around it are edited. */
import { meaningKey } from "../jobs/key";
import type { Span } from "../language/syntax/source";
import { claimsSafety, type EditorQuery } from "./implied-queries";
import type { QueryState } from "./protocol";
import type { Finished, Running, Runs } from "./runs";

export type Progress =
  | { readonly kind: "idle" }
  | Running
  | Finished
  /** The query has a result, but for a text that meant something else. */
  | { readonly kind: "stale"; readonly last: Finished };

export interface Entry {
  readonly id: number;
  readonly query: EditorQuery;
  /** Its meaning in the last text without errors. */
  readonly key?: string;
  readonly progress: Progress;
  /** Whether the user picked it for the loops and hints to follow, or ran it by itself. */
  readonly isChosen: boolean;
}

interface Slot extends Pick<Entry, "id" | "query" | "key"> {
  /** Where it is in the latest text. A query that was deleted has no place. */
  span?: Span;
  /** The last result that it had. */
  last?: Finished;
}

/** How many deleted queries are known again when they are pasted. */
const REMEMBERED = 50;

let nextId = 0;

export class QueryBoard {
  private text = "";
  private slots: Slot[] = [];
  /** Queries that have left the text, as they often do for a moment while the user types. */
  private departed: Slot[] = [];
  private chosenId?: number;

  constructor(private readonly runs: Runs) {}

  get entries(): Entry[] {
    return this.slots.map((slot) => ({
      id: slot.id,
      query: slot.query,
      key: slot.key,
      progress: this.progressOf(slot),
      isChosen: slot.id === this.chosenId,
    }));
  }

  /** The meanings that its queries wait for. While the text has errors, jobs go on: the user is still typing. */
  get keys(): string[] {
    return this.placed.flatMap(({ key }) => key ?? []);
  }

  update(text: string, queries: readonly EditorQuery[], hasErrors: boolean): void {
    const move = mover(this.text, text);
    for (const slot of this.placed) {
      slot.last = (slot.key && this.runs.finished(slot.key)) || slot.last;
      slot.span = move(slot.span!);
    }
    const predecessors = matchSlots([...this.slots, ...this.departed], queries);
    const staying = new Set(predecessors);
    this.departed = [...this.departed, ...this.slots].filter((slot) => !staying.has(slot)).slice(-REMEMBERED);
    if (!hasErrors) for (const slot of this.departed) slot.span = undefined;
    this.text = text;
    this.slots = queries.map((query, index) => ({
      id: nextId++,
      ...predecessors[index],
      query,
      span: query.span,
      ...(query.problem && { key: meaningKey(query.problem) }),
    }));
  }

  /** Runs one query anew, or every query that has no answer yet. */
  run(id?: number): void {
    const [chosen] = id === undefined ? [] : this.select(id);
    if (chosen && !chosen.query.isAssertion) this.chosenId = id;
    // `prove safe` is about every `assert`, and each shows its own verdict.
    const isSafety = chosen && !chosen.query.isAssertion && claimsSafety(chosen.query);
    for (const slot of [
      ...this.select(id),
      ...this.slots.filter(({ query }) => isSafety && query.isAssertion),
    ]) {
      const progress = this.progressOf(slot);
      const isAnswered = progress.kind === "finished" && progress.result.status !== "unknown";
      const { problem } = slot.query;
      if (problem && !(isAnswered && id === undefined)) void this.runs.start(problem);
    }
  }

  follow(id: number): void {
    this.chosenId = id;
  }

  /** The queries that an edit has made stale, and whose last run was quick. */
  quickAndStale(seconds: number): Entry[] {
    return this.entries.filter(
      ({ progress }) =>
        progress.kind === "stale" &&
        !progress.last.result.interrupted &&
        progress.last.result.ms < 1000 * seconds,
    );
  }

  cancel(id?: number): void {
    for (const { key } of id === undefined ? this.placed : this.select(id)) if (key) this.runs.cancel(key);
  }

  private get placed(): Slot[] {
    return [...this.slots, ...this.departed].filter(({ span }) => span);
  }

  private progressOf({ query, key, last }: Slot): Progress {
    const [running, finished] = key ? [this.runs.running(key), this.runs.finished(key)] : [];
    const earlier = finished ?? last;
    return running ?? (query.problem && finished) ?? (earlier ? { kind: "stale", last: earlier } : IDLE);
  }

  private select(id?: number): Slot[] {
    return this.slots.filter((slot) => id === undefined || slot.id === id);
  }
}

const IDLE: Progress = { kind: "idle" };

export function stateOf(progress: Progress): QueryState["state"] {
  return progress.kind === "finished" ? progress.result.status : progress.kind;
}

/** The query that the loops and hints show: the chosen one, or else the first that has run. */
export function followedOf(entries: readonly Entry[]): Entry | undefined {
  const asked = entries.filter(({ query }) => !query.isAssertion);
  return (
    asked.find(({ isChosen }) => isChosen) ??
    asked.find(({ progress }) => progress.kind !== "idle") ??
    asked[0]
  );
}

export function finishedOf(entries: readonly Entry[]): (Finished & { readonly query: EditorQuery })[] {
  return entries.flatMap(({ query, progress }) =>
    progress.kind === "finished" ? [{ ...progress, query }] : [],
  );
}

/** Carries a span of one text over to the next, as if all that differs between them were one edit. */
function mover(before: string, after: string): (span: Span) => Span {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [changeEnd, growth] = [before.length - tail, after.length - before.length];
  return ({ start, end }) => ({
    start: start < changeEnd ? Math.min(start, head) : start + growth,
    end: end <= head ? end : Math.max(end, changeEnd) + growth,
  });
}

/** For each query, the slot that it was before: one with its text, or else the one that was edited into it. */
function matchSlots(slots: readonly Slot[], queries: readonly EditorQuery[]): (Slot | undefined)[] {
  const byText = new Map<string, Slot[]>(slots.map(({ query }) => [query.text, []]));
  for (const slot of slots) if (slot.span) byText.get(slot.query.text)!.push(slot);
  const matches = queries.map(({ text }) => byText.get(text)?.shift());
  const free = new Set(slots);
  for (const slot of matches) if (slot) free.delete(slot);
  return queries.map(({ span, node, text }, index) => {
    if (matches[index]) return matches[index];
    const isEdited = (slot: Slot): boolean =>
      slot.query.node.verb.text === node.verb.text &&
      slot.span !== undefined &&
      slot.span.start < span.end &&
      span.start < slot.span.end;
    const slot = [...free].find(isEdited) ?? [...free].find(({ query }) => query.text === text);
    if (slot) free.delete(slot);
    return slot;
  });
}
