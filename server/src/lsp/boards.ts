/** Keeps one query board in step with each open document. */
import { hasErrors, type Document, type Documents } from "./documents";
import { QueryBoard, type Entry, type Solver } from "./query-board";

/** A version of a document, with how far each of its queries is. */
export interface Snapshot extends Document {
  readonly entries: readonly Entry[];
}

interface Listener {
  noteChange(uri: string): void;
  noteProgress(): void;
}

export class Boards {
  private readonly boards = new Map<string, { readonly board: QueryBoard; document?: Document }>();

  constructor(
    private readonly documents: Documents,
    solver: Solver,
    listener: Listener,
  ) {
    documents.texts.onDidOpen(({ document: { uri } }) => {
      const board = new QueryBoard(
        solver,
        () => listener.noteChange(uri),
        () => listener.noteProgress(),
      );
      this.boards.get(uri)?.board.cancel();
      this.boards.set(uri, { board });
    });
    documents.texts.onDidChangeContent(({ document }) => listener.noteChange(document.uri));
    documents.texts.onDidClose(({ document: { uri } }) => {
      this.boards.get(uri)?.board.cancel();
      this.boards.delete(uri);
    });
  }

  get(uri: string): QueryBoard | undefined {
    const held = this.boards.get(uri);
    const document = this.documents.get(uri);
    if (held && document && held.document !== document) {
      held.document = document;
      held.board.update(document.analysis.queries, hasErrors(document));
    }
    return held?.board;
  }

  snapshot(uri: string): Snapshot | undefined {
    const document = this.documents.get(uri);
    return document && { ...document, entries: this.get(uri)?.entries ?? [] };
  }
}
