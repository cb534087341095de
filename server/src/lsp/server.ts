/** Connects each request of the protocol to the feature that answers it. */
import {
  ErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  TextDocumentSyncKind,
  type Connection,
  type ServerCapabilities,
} from "vscode-languageserver";
import { solveWatched } from "../jobs/interim";
import { WorkerPool } from "../jobs/pool";
import { Boards } from "./boards";
import { codeActionsFor, hoverFor } from "./client-support";
import { Documents, hasErrors, languageOf } from "./documents";
import { ExplorerJobs } from "./explorer-jobs";
import { languageHover } from "./features/hover";
import { quickFixes } from "./features/quick-fixes";
import { registerLanguageFeatures } from "./features/register";
import { inlayHints } from "./inlay-hints";
import { lenses } from "./lenses";
import { LiveRuns } from "./live";
import { loopLenses } from "./loops";
import { SERVER_COMMANDS, type InitializationOptions, type Target } from "./protocol";
import { Publisher, type Client } from "./publisher";
import { queryActions } from "./query-actions";
import { resultHover } from "./result-hover";
import { registerResultRequests } from "./result-requests";
import type { Solver } from "./runs";
import { settingsOf, watchSettings } from "./settings";
import { registerTestRequests } from "./test-requests";
import { warmer } from "./warm-up";

export function serve(connection: Connection): void {
  connection.onInitialize(({ capabilities, initializationOptions }) => {
    const isPinvarClient = (initializationOptions as InitializationOptions | null)?.isPinvarClient === true;
    return {
      serverInfo: { name: "pinvar" },
      capabilities: start(connection, { capabilities, isPinvarClient }),
    };
  });
  connection.listen();
}

function start(connection: Connection, client: Client): ServerCapabilities {
  let settings = settingsOf({});
  const pool = new WorkerPool({ keepsSpare: true });
  const documents = new Documents(connection);
  const publisher: Publisher = new Publisher(connection, client, (uri) => boards.snapshot(uri));
  const explorer = new ExplorerJobs();
  const showsPlots = (): boolean => client.isPinvarClient && settings.hoverPlots;
  const solve: Solver = async (problem, watch) => {
    const result = await solveWatched([pool, explorer.pool], problem, watch);
    if (showsPlots()) explorer.prepareSmallPlot({ problem, result });
    return result;
  };
  const boards = new Boards(documents, solve, publisher);
  const live = new LiveRuns(boards, () => settings.liveSeconds);
  const warmUp = warmer(pool);
  documents.texts.onDidChangeContent(({ document }) => {
    if (settings.liveResults) live.noteEdit(document.uri);
    warmUp(languageOf(document));
  });

  connection.onInitialized(() => {
    pool.warmUp();
    watchSettings(connection, client.capabilities, (changed) => {
      settings = changed;
      documents.setDefaults({ timeout: settings.timeout });
      for (const uri of documents.texts.keys()) publisher.noteChange(uri);
    }).catch((error) => connection.console.error(String(error)));
  });
  connection.onShutdown(async () => void (await Promise.all([pool.dispose(), explorer.dispose()])));

  connection.onExecuteCommand(({ command, arguments: [target] = [] }) => {
    const { uri = "", query } = (target ?? {}) as Partial<Target>;
    const document = documents.get(uri);
    if (command === SERVER_COMMANDS.cancel) boards.get(uri)?.cancel(query);
    else if (command === SERVER_COMMANDS.follow) {
      if (query !== undefined) boards.get(uri)?.follow(query);
      publisher.noteChange(uri);
    } else if (command !== SERVER_COMMANDS.run) {
      throw new ResponseError(ErrorCodes.InvalidParams, `There is no command ${command}.`);
    } else if (document && hasErrors(document)) {
      const message = "Fix the errors in this file first.";
      void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
    } else boards.get(uri)?.run(query);
  });
  documents.texts.onDidSave(({ document }) => settings.runOnSave && boards.get(document.uri)?.run());

  connection.onCodeLens(async ({ textDocument }) => {
    await live.settled(textDocument.uri);
    const snapshot = boards.snapshot(textDocument.uri);
    return (
      snapshot && [...lenses(snapshot, client.isPinvarClient), ...loopLenses(snapshot, client.isPinvarClient)]
    );
  });
  connection.onHover(({ textDocument, position }) => {
    const snapshot = boards.snapshot(textDocument.uri);
    if (!snapshot) return undefined;
    const offset = snapshot.text.offsetAt(position);
    return hoverFor(client.capabilities, [
      resultHover(snapshot, offset, (finished) => (showsPlots() ? explorer.smallPlot(finished) : undefined)),
      languageHover(snapshot, offset),
    ]);
  });
  connection.onCodeAction(({ textDocument, range, context }) => {
    const snapshot = boards.snapshot(textDocument.uri);
    if (!snapshot) return undefined;
    return codeActionsFor(client.capabilities, context, [
      ...queryActions(snapshot, range, client.isPinvarClient),
      ...quickFixes(snapshot, { range, context }),
    ]);
  });
  connection.languages.inlayHint.on(async ({ textDocument, range }) => {
    await live.settled(textDocument.uri);
    const snapshot = boards.snapshot(textDocument.uri);
    return snapshot && settings.inlayHints ? inlayHints(snapshot, range, explorer) : [];
  });
  registerResultRequests(connection, boards, explorer);
  registerTestRequests(connection, documents, boards);

  return {
    ...registerLanguageFeatures(connection, documents, client),
    textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
    codeLensProvider: {},
    hoverProvider: true,
    codeActionProvider: true,
    inlayHintProvider: true,
    executeCommandProvider: { commands: Object.values(SERVER_COMMANDS) },
  };
}
