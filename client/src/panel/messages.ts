/** What the result panel and its page say to each other. */
import type { Choice, Exploration } from "../../../server/src/explorer/exploration";
import type { ResultView } from "../../../server/src/lsp/protocol";

export type ToPage =
  /** Null if the query is in no open file. */
  | { readonly kind: "view"; readonly view: ResultView | null }
  /** The answer to the page's request of this number. */
  | { readonly kind: "exploration"; readonly request: number; readonly exploration: Exploration }
  | { readonly kind: "failure"; readonly request: number; readonly message: string }
  /** The panel has turned to another query. */
  | { readonly kind: "reset" };

export type FromPage =
  | { readonly kind: "ready" | "run" | "cancel" | "saveTable" }
  | { readonly kind: "explore"; readonly request: number; readonly choice: Choice }
  /** Shows a loop of the outline in the editor. */
  | { readonly kind: "reveal"; readonly loop: number }
  | { readonly kind: "copy"; readonly text: string }
  | { readonly kind: "savePlot"; readonly name: string; readonly svg: string };
