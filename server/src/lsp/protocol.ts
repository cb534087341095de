/** What the server and the VS Code client say to each other beyond standard LSP. */
import type { Range } from "vscode-languageserver";
import type { Status } from "../core/result";
import type { Choice } from "../explorer/exploration";
import type { TypesetReport } from "../report/typeset";

export interface InitializationOptions {
  /** The client draws icons in lenses and pictures in hovers, and has the result panel. */
  readonly isPinvarClient?: boolean;
}

/** For `workspace/executeCommand`. Each takes one `Target`, and returns before the jobs end. */
export const SERVER_COMMANDS = {
  run: "pinvar.server.run",
  cancel: "pinvar.server.cancel",
  follow: "pinvar.server.follow",
} as const;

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
  readonly text: string;
  readonly isAssertion?: boolean;
  readonly range: Range;
  readonly state: Status | "idle" | "running" | "stale";
}

/** A command of the client, which takes a `Target`. */
export const SHOW_RESULT = "pinvar.showResult";

/** A command of the client, which takes a `Target` and asks which query the file's loops are to follow. */
export const CHOOSE_QUERY = "pinvar.chooseQuery";

/** A command of the client, which follows the edit that writes a result into the file. */
export const NOTE_WRITE_BACK = "pinvar.noteWriteBack";

/** A query, and the meaning that it last had. That finds its result after a save or in a closed file. */
export interface Followed extends Target {
  readonly key?: string;
}

/** A request with a `Followed`. The answer is a `ResultView`, or null if the query is in no open file. */
export const RESULT_VIEW = "pinvar/resultView";

export interface ResultView {
  /** Where the query is now. */
  readonly target: Followed;
  readonly query: string;
  readonly state: QueryState["state"];
  /** Differs between two runs. */
  readonly run?: number;
  readonly report?: TypesetReport;
  /** For each loop of the report's outline. */
  readonly loops?: readonly LoopPlace[];
}

export interface LoopPlace {
  readonly header: string;
  readonly range: Range;
  /** How many loops are around it. */
  readonly depth: number;
}

/** A request with `ExploreParameters`. The answer is an `Exploration`. */
export const EXPLORE = "pinvar/explore";

export interface ExploreParameters extends Followed {
  readonly choice: Choice;
}

/** A request with a `Followed`. The answer is CSV text. */
export const SAMPLED_TABLE = "pinvar/sampledTable";

/** A request with a `Target`. The answer is a `Certificate` for each proved query. */
export const CERTIFICATES = "pinvar/certificates";

export interface Certificate {
  /** The query's line, from 1. The second query on line 7 has `7-2`. */
  readonly place: string;
  readonly script: string;
  /** Says which steps the script cannot show. */
  readonly caveat?: string;
}

/** A command of the client, which takes a `Target` and steps through its failing run. */
export const STEP_THROUGH = "pinvar.stepThrough";

/** A request with a `Target`. The answer has each `Step` of its failing run. */
export const STEPS = "pinvar/steps";

export interface Step {
  readonly range: Range;
  readonly statement: string;
  /** Before the statement. */
  readonly values: string;
  /** The middle of a long run is left out. */
  readonly isAfterGap: boolean;
}

/** A request with `{ text }`, an SMT-LIB script. The answer is the text of a .pint file. */
export const CONVERT_SMT_LIB = "pinvar/convertSmtLib";

/** A request with a `SourceFile`. The answer is a `ClaimPlace` for each `prove` query. */
export const CLAIMS = "pinvar/claims";

export interface SourceFile {
  readonly uri: string;
  readonly text: string;
}

export interface ClaimPlace {
  readonly text: string;
  readonly range: Range;
}

/** A request with a `SourceFile` and the `index` of a claim. The answer is a `ClaimOutcome`, once it has run. */
export const CHECK_CLAIM = "pinvar/checkClaim";

export interface ClaimOutcome {
  readonly status: Status | "error" | "cancelled";
  readonly message: string;
  readonly ms?: number;
}
