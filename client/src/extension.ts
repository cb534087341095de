import { commands, window, type ExtensionContext } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import { SHOW_RESULT, type InitializationOptions, type Target } from "../../server/src/lsp/protocol";
import { openExample } from "./examples";
import { showGutterMarks } from "./gutter";
import { LANGUAGE_IDS } from "./languages";
import { ResultPanel } from "./panel/result-panel";
import { QueryStore } from "./query-store";
import { cancelAll, runFile, runQuery, targetAtCursor } from "./run-commands";
import { convertSmtLib, writeCertificates } from "./smt-lib-commands";
import { showStatusBar } from "./status-bar";

let runningClient: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const client = new LanguageClient(
    "pinvar",
    "Pinvar",
    { module: context.asAbsolutePath("dist/server.js"), transport: TransportKind.ipc },
    {
      // The old side of a diff has another scheme, and would list each problem twice.
      documentSelector: LANGUAGE_IDS.flatMap((language) =>
        ["file", "untitled"].map((scheme) => ({ language, scheme })),
      ),
      initializationOptions: { isPinvarClient: true } satisfies InitializationOptions,
    },
  );
  const store = new QueryStore(client);
  const panel = new ResultPanel(context.extensionUri, client, store);
  const actions: Record<string, (target?: Target) => unknown> = {
    "pinvar.runQuery": () => runQuery(store),
    "pinvar.runFile": runFile,
    "pinvar.cancel": () => cancelAll(store),
    [SHOW_RESULT]: (target) => panel.show(target?.query === undefined ? targetAtCursor(store) : target),
    "pinvar.openExample": () => openExample(context.extensionUri),
    "pinvar.convertSmtLib": () => convertSmtLib(client),
    "pinvar.writeCertificates": () => writeCertificates(client),
  };
  context.subscriptions.push(
    store,
    panel,
    showStatusBar(store),
    showGutterMarks(context.extensionUri, store),
    ...Object.entries(actions).map(([name, action]) =>
      commands.registerCommand(name, async (target?: Target) => {
        try {
          await action(target);
        } catch (error) {
          void window.showErrorMessage((error as Error).message);
        }
      }),
    ),
  );
  runningClient = client;
  await client.start();
}

export async function deactivate(): Promise<void> {
  await runningClient?.stop();
}
