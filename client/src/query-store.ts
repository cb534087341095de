/** The latest word from the server on the queries of each open document. */
import { Disposable, EventEmitter, workspace, type TextDocument } from "vscode";
import { State, type LanguageClient } from "vscode-languageclient/node";
import { QUERY_STATES, type QueryState, type QueryStates } from "../../server/src/lsp/protocol";

export class QueryStore {
  private readonly states = new Map<string, QueryStates>();
  private readonly changes = new EventEmitter<string>();
  private readonly listeners: Disposable;
  /** Gives the address of the document. */
  readonly onChange = this.changes.event;

  constructor(client: LanguageClient) {
    this.listeners = Disposable.from(
      this.changes,
      client.onNotification(QUERY_STATES, (states: QueryStates) => {
        this.states.set(states.uri, states);
        this.changes.fire(states.uri);
      }),
      // The results of a server go with it, and the one that replaces it starts afresh.
      client.onDidChangeState(
        ({ newState }) => newState === State.Stopped && this.uris.forEach((uri) => this.forget(uri)),
      ),
      workspace.onDidCloseTextDocument(({ uri }) => this.forget(uri.toString())),
    );
  }

  get uris(): string[] {
    return [...this.states.keys()];
  }

  get(document: TextDocument): QueryStates | undefined {
    return this.states.get(document.uri.toString());
  }

  get runningCount(): number {
    return this.queries.filter(({ state }) => state === "running").length;
  }

  get hasResult(): boolean {
    return this.queries.some(({ state }) => state !== "idle" && state !== "running");
  }

  private get queries(): QueryState[] {
    return [...this.states.values()].flatMap(({ queries }) => queries);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private forget(uri: string): void {
    if (this.states.delete(uri)) this.changes.fire(uri);
  }
}
