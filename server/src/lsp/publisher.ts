/** Tells the client what has changed in a document. Changes that come together are told once. */
import type { ClientCapabilities, Connection } from "vscode-languageserver";
import type { Snapshot } from "./boards";
import { diagnostics } from "./diagnostics";
import { hasErrors, rangeOf } from "./documents";
import { QUERY_STATES, type QueryStates } from "./protocol";
import { stateOf } from "./query-board";

export interface Client {
  readonly capabilities: ClientCapabilities;
  readonly isPinvarClient: boolean;
}

/** Editors redraw lenses only after a pause in the requests to do so, which progress must leave them. */
const PROGRESS_INTERVAL_MS = 700;

export class Publisher {
  private readonly changed = new Set<string>();
  private progressTimer?: NodeJS.Timeout;

  constructor(
    private readonly connection: Connection,
    private readonly client: Client,
    private readonly snapshotOf: (uri: string) => Snapshot | undefined,
  ) {}

  /** The text or the state of a query has changed, or the document was closed. */
  noteChange(uri: string): void {
    if (this.changed.size === 0) setImmediate(() => this.publish());
    this.changed.add(uri);
  }

  /** A running job says something new. */
  noteProgress(): void {
    this.progressTimer ??= setTimeout(() => {
      this.progressTimer = undefined;
      this.refreshLenses();
    }, PROGRESS_INTERVAL_MS);
  }

  private publish(): void {
    const uris = [...this.changed];
    this.changed.clear();
    for (const uri of uris) {
      const snapshot = this.snapshotOf(uri);
      const version = snapshot?.text.version;
      send(
        this.connection.sendDiagnostics({ uri, version, diagnostics: snapshot ? diagnostics(snapshot) : [] }),
      );
      if (snapshot && this.client.isPinvarClient) {
        send(this.connection.sendNotification(QUERY_STATES, queryStates(snapshot)));
      }
    }
    this.refreshLenses();
    if (this.client.capabilities.workspace?.inlayHint?.refreshSupport) {
      send(this.connection.languages.inlayHint.refresh());
    }
  }

  private refreshLenses(): void {
    if (this.client.capabilities.workspace?.codeLens?.refreshSupport) {
      send(this.connection.sendRequest("workspace/codeLens/refresh"));
    }
  }
}

function queryStates(snapshot: Snapshot): QueryStates {
  return {
    uri: snapshot.text.uri,
    version: snapshot.text.version,
    hasErrors: hasErrors(snapshot),
    queries: snapshot.entries
      .toSorted((a, b) => a.query.span.start - b.query.span.start)
      .map(({ id, query, progress }) => ({
        id,
        text: query.text,
        isAssertion: query.isAssertion,
        range: rangeOf(snapshot, query.span),
        state: stateOf(progress),
      })),
  };
}

/** A client that is closing may refuse a message, and then nobody is left to tell. */
function send(message: Promise<unknown>): void {
  message.catch(() => undefined);
}
