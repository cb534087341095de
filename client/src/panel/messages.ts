/** What the result panel and its page say to each other. */
import type { Choice, Exploration } from "../../../server/src/explorer/exploration";
import type { ResultView } from "../../../server/src/lsp/protocol";

export type ToPage =
  /** Null if the query or its file is gone. */
  | { readonly kind: "view"; readonly view: ResultView | null }
  | { readonly kind: "exploration"; readonly exploration: Exploration }
  | { readonly kind: "failure"; readonly message: string };

export type FromPage =
  | { readonly kind: "ready" | "run" | "cancel" | "saveTable" }
  | { readonly kind: "explore"; readonly choice: Choice }
  | { readonly kind: "copy"; readonly text: string }
  | { readonly kind: "savePlot"; readonly name: string; readonly svg: string };
