/** What the server and the VS Code client say to each other beyond standard LSP. */
import type { Range } from "vscode-languageserver";
import type { Status } from "../core/result";

export interface InitializationOptions {
  /** The client draws icons in lenses, shows progress itself, and has the result panel. */
  readonly isPinvarClient?: boolean;
}

/** For `workspace/executeCommand`. Each takes one `Target`, and returns before the jobs end. */
export const SERVER_COMMANDS = { run: "pinvar.server.run", cancel: "pinvar.server.cancel" } as const;

/** One query, or without `query` all those of a document. */
export interface Target {
  readonly uri: string;
  readonly query?: number;
}

/** A notification with `QueryStates`, sent whenever one of them may have changed. */
export const QUERY_STATES = "pinvar/queryStates";

export interface QueryStates {
  readonly uri: string;
  readonly version: number;
  readonly hasErrors: boolean;
  readonly queries: readonly QueryState[];
}

export interface QueryState {
  /** Stays with a query while the text around it changes. */
  readonly id: number;
  readonly range: Range;
  readonly state: Status | "idle" | "running" | "stale";
}

/** A command of the client, which takes a `Target`. */
export const SHOW_RESULT = "pinvar.showResult";
