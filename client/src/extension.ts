import { commands, Uri, window, type ExtensionContext } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import {
  CHOOSE_QUERY,
  NOTE_WRITE_BACK,
  SHOW_RESULT,
  STEP_THROUGH,
  type InitializationOptions,
  type Target,
} from "../../server/src/lsp/protocol";
import { showGutterMarks } from "./gutter";
import { openExample, openManual, tick } from "./help";
import { LANGUAGE_IDS } from "./languages";
import { ResultPanel } from "./panel/result-panel";
import { QueryStore } from "./query-store";
import { cancelAll, chooseQuery, runFile, runQuery, targetAtCursor } from "./run-commands";
import { convertSmtLib, writeCertificates } from "./smt-lib-commands";
import { showStatusBar } from "./status-bar";
import { Stepper } from "./stepper";
import { ClaimTests } from "./tests";

let runningClient: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const client = new LanguageClient(
    "pinvar",
    "Pinvar",
    { module: context.asAbsolutePath("dist/server.js"), transport: TransportKind.ipc },
    {
      documentSelector: LANGUAGE_IDS.map((language) => ({ language })),
      middleware: {
        // The old side of a diff would list each problem twice.
        handleDiagnostics: (uri, diagnostics, next) => next(uri, uri.scheme === "git" ? [] : diagnostics),
      },
      initializationOptions: { isPinvarClient: true } satisfies InitializationOptions,
    },
  );
  const store = new QueryStore(client);
  const stepper = new Stepper(client);
  const panel = new ResultPanel(context.extensionUri, client, store);
  /** A menu passes the file that it belongs to, and a lens its query. */
  const actions: Record<string, (file?: Uri, target?: Target) => unknown> = {
    "pinvar.runQuery": () => runQuery(store),
    "pinvar.runFile": runFile,
    "pinvar.cancel": () => cancelAll(store),
    [SHOW_RESULT]: (file, target) =>
      panel.show(target ?? targetAtCursor(store, file)).then(() => tick("panel")),
    [CHOOSE_QUERY]: (_, target) => chooseQuery(store, target && Uri.parse(target.uri)),
    [STEP_THROUGH]: (file, target) => stepper.start(target ?? targetAtCursor(store, file)),
    "pinvar.nextStep": () => stepper.move(1),
    "pinvar.previousStep": () => stepper.move(-1),
    "pinvar.endSteps": () => stepper.end(),
    [NOTE_WRITE_BACK]: () => tick("keep"),
    "pinvar.openExample": () => openExample(context.extensionUri),
    "pinvar.openManual": () => openManual(context.extensionUri),
    "pinvar.convertSmtLib": () => convertSmtLib(client),
    "pinvar.writeCertificates": () => writeCertificates(client),
  };
  context.subscriptions.push(
    store,
    panel,
    stepper,
    store.onChange(() => store.hasResult && tick("run")),
    showStatusBar(store),
    showGutterMarks(context.extensionUri, store),
    ...Object.entries(actions).map(([name, action]) =>
      commands.registerCommand(name, async (argument?: Uri | Target) => {
        try {
          await (argument instanceof Uri ? action(argument) : action(undefined, argument));
        } catch (error) {
          void window.showErrorMessage((error as Error).message);
        }
      }),
    ),
  );
  runningClient = client;
  await client.start();
  context.subscriptions.push(new ClaimTests(client));
}

export async function deactivate(): Promise<void> {
  await runningClient?.stop();
}
