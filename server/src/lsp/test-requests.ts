/** The `prove` queries of any file, open or not, as tests. */
import type { Connection } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { meaningKey } from "../jobs/key";
import type { Query } from "../language/semantics/analyse";
import { explain } from "../report/explain";
import { plainText } from "../report/phrase";
import { summary } from "../report/summary";
import type { Boards } from "./boards";
import { rangeOf, type Document, type Documents } from "./documents";
import { CHECK_CLAIM, CLAIMS, type ClaimOutcome, type ClaimPlace, type SourceFile } from "./protocol";

export function registerTestRequests(connection: Connection, documents: Documents, boards: Boards): void {
  const read = ({ uri, text }: SourceFile): Document =>
    documents.read(TextDocument.create(uri, documents.texts.get(uri)?.languageId ?? "", 0, text));

  connection.onRequest(CLAIMS, (file: SourceFile): ClaimPlace[] => {
    const document = read(file);
    return claimsOf(document).map(({ text, span }) => ({ text, range: rangeOf(document, span) }));
  });
  connection.onRequest(
    CHECK_CLAIM,
    async (file: SourceFile & { index: number }, token): Promise<ClaimOutcome> => {
      const document = read(file);
      const problem = claimsOf(document)[file.index]?.problem;
      if (!problem) {
        const error = document.analysis.diagnostics.find(({ severity }) => severity === "error");
        return {
          status: "error",
          message: error ? `The file has an error: ${error.message}` : "The claim is gone.",
        };
      }
      const { runs, pinned } = boards;
      const key = meaningKey(problem);
      pinned.push(key);
      const cancellation = token.onCancellationRequested(() => runs.cancel(key));
      await runs.start(problem);
      cancellation.dispose();
      const result = runs.finished(key)?.result;
      pinned.splice(pinned.indexOf(key), 1);
      boards.dropUnwanted();
      if (!result) return { status: "cancelled", message: "" };
      const facts = explain(problem, result).map(({ label, phrase }) => `${label}: ${plainText(phrase)}`);
      return {
        status: result.status,
        message: [summary(problem, result, 200), ...facts].join("\n"),
        ms: result.ms,
      };
    },
  );
}

function claimsOf({ analysis }: Document): Query[] {
  return analysis.queries.filter(({ node }) => node.verb.text === "prove");
}
