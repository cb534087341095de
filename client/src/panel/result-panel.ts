/** The one panel beside the editor, which follows a query through its runs. */
import {
  CancellationTokenSource,
  commands,
  env,
  Uri,
  ViewColumn,
  window,
  type Disposable,
  type WebviewPanel,
} from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { Choice, Exploration } from "../../../server/src/explorer/exploration";
import {
  EXPLORE,
  RESULT_VIEW,
  SAMPLED_TABLE,
  SERVER_COMMANDS,
  type Followed,
  type ResultView,
  type Target,
} from "../../../server/src/lsp/protocol";
import { saveBeside } from "../files";
import { currentEditor } from "../languages";
import type { QueryStore } from "../query-store";
import type { FromPage, ToPage } from "./messages";
import { pageShell } from "./shell";

export class ResultPanel {
  private panel?: WebviewPanel;
  private target?: Followed;
  /** The view on the page, as JSON. */
  private shown?: string;
  private refreshes = 0;
  private exploring?: CancellationTokenSource;
  private readonly listener: Disposable;

  constructor(
    private readonly extensionUri: Uri,
    private readonly client: LanguageClient,
    store: QueryStore,
  ) {
    this.listener = store.onChange(() => this.panel && void this.refresh());
  }

  async show(target: Target): Promise<void> {
    if (target.query !== this.target?.query) {
      this.post({ kind: "reset" });
      this.shown = undefined;
    }
    this.target = target;
    if (!this.panel) return this.open();
    this.panel.reveal(undefined, true);
    await this.refresh();
  }

  dispose(): void {
    this.listener.dispose();
    this.panel?.dispose();
  }

  private open(): void {
    const folder = Uri.joinPath(this.extensionUri, "dist/panel");
    this.panel = window.createWebviewPanel(
      "pinvar.result",
      "Pinvar result",
      { viewColumn: ViewColumn.Beside, preserveFocus: true },
      {
        enableScripts: true,
        enableForms: false,
        localResourceRoots: [folder],
        retainContextWhenHidden: true,
      },
    );
    this.panel.iconPath = Uri.joinPath(this.extensionUri, "client/media/icon.png");
    this.panel.webview.onDidReceiveMessage((message: FromPage) =>
      this.receive(message).catch((error: Error) => window.showErrorMessage(error.message)),
    );
    this.panel.onDidDispose(() => {
      this.exploring?.cancel();
      this.panel = this.target = this.shown = undefined;
    });
    this.panel.webview.html = pageShell(this.panel.webview, folder);
  }

  private async receive(message: FromPage): Promise<void> {
    const target = this.target!;
    switch (message.kind) {
      case "ready":
        this.shown = undefined;
        return this.refresh();
      case "run":
      case "cancel":
        return commands.executeCommand(SERVER_COMMANDS[message.kind], target);
      case "explore":
        return this.explore(message.request, message.choice);
      case "reveal":
        return this.reveal(target, message.loop);
      case "copy":
        window.setStatusBarMessage("Copied", 2000);
        return env.clipboard.writeText(message.text);
      case "savePlot":
        return saveBeside(Uri.parse(target.uri), `${message.name}.svg`, message.svg);
      case "saveTable":
        return saveBeside(
          Uri.parse(target.uri),
          "samples.csv",
          await this.client.sendRequest(SAMPLED_TABLE, target),
        );
    }
  }

  private async reveal(target: Followed, loop: number): Promise<void> {
    const view = await this.client.sendRequest<ResultView | null>(RESULT_VIEW, target);
    const uri = Uri.parse((view?.target ?? target).uri);
    const range = view?.loops?.[loop]?.range;
    await window.showTextDocument(uri, {
      viewColumn: currentEditor(uri)?.viewColumn ?? ViewColumn.One,
      selection: range && this.client.protocol2CodeConverter.asRange(range),
    });
  }

  private async refresh(): Promise<void> {
    const request = ++this.refreshes;
    // A server that has stopped has no results.
    const view = await this.client.sendRequest<ResultView | null>(RESULT_VIEW, this.target).catch(() => null);
    if (request !== this.refreshes || !this.panel || JSON.stringify(view) === this.shown) return;
    this.shown = JSON.stringify(view);
    // Until there is a new result, the page explores the one that it shows.
    if (view) this.target = { ...view.target, key: (view.report ? view.target : this.target)?.key };
    this.post({ kind: "view", view });
  }

  /** Only the latest choice is shown. */
  private async explore(request: number, choice: Choice): Promise<void> {
    this.exploring?.cancel();
    const { token } = (this.exploring = new CancellationTokenSource());
    const message = await this.client
      .sendRequest<Exploration>(EXPLORE, { ...this.target, choice }, token)
      .then(
        (exploration): ToPage => ({ kind: "exploration", request, exploration }),
        (error: Error): ToPage => ({ kind: "failure", request, message: error.message }),
      );
    if (!token.isCancellationRequested) this.post(message);
  }

  private post(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }
}
