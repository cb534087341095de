/** Keeps one query board in step with each open document. */
import { hasErrors, type Document, type Documents } from "./documents";
import { QueryBoard, type Entry } from "./query-board";
import { Runs, type Solver } from "./runs";

/** A version of a document, with how far each of its queries is. */
export interface Snapshot extends Document {
  readonly entries: readonly Entry[];
}

interface Listener {
  noteChange(uri: string): void;
  noteProgress(): void;
}

export class Boards {
  readonly runs: Runs;
  /** The meanings that something other than an open query waits for. */
  readonly pinned: string[] = [];
  private readonly boards = new Map<string, { readonly board: QueryBoard; document?: Document }>();

  constructor(
    private readonly documents: Documents,
    solver: Solver,
    listener: Listener,
  ) {
    this.runs = new Runs(solver, {
      onChange: (key) => {
        for (const [uri, { board }] of this.boards) if (board.keys.includes(key)) listener.noteChange(uri);
      },
      onProgress: () => listener.noteProgress(),
    });
    documents.texts.onDidOpen(({ document: { uri } }) => {
      this.boards.set(uri, { board: new QueryBoard(this.runs) });
    });
    documents.texts.onDidChangeContent(({ document }) => listener.noteChange(document.uri));
    documents.texts.onDidClose(({ document: { uri } }) => {
      this.boards.delete(uri);
      // A file that was just saved under another name takes over the jobs.
      for (const other of this.uris) this.get(other);
      this.dropUnwanted();
      listener.noteChange(uri);
    });
  }

  get uris(): string[] {
    return [...this.boards.keys()];
  }

  get(uri: string): QueryBoard | undefined {
    const held = this.boards.get(uri);
    const document = this.documents.get(uri);
    if (held && document && held.document !== document) {
      held.document = document;
      held.board.update(document.text.getText(), document.queries, hasErrors(document));
      this.dropUnwanted();
    }
    return held?.board;
  }

  snapshot(uri: string): Snapshot | undefined {
    const document = this.documents.get(uri);
    return document && { ...document, entries: this.get(uri)?.entries ?? [] };
  }

  dropUnwanted(): void {
    this.runs.retain(
      new Set([...this.pinned, ...[...this.boards.values()].flatMap(({ board }) => board.keys)]),
    );
  }
}
