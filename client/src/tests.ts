/** Each `prove` query of the workspace is a test in the Test Explorer. */
import {
  Disposable,
  TestMessage,
  TestRunProfileKind,
  tests,
  workspace,
  type CancellationToken,
  type TestItem,
  type TestRun,
  type TestRunRequest,
  type Uri,
} from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { LANGUAGES } from "../../server/src/language/syntax/source";
import {
  CHECK_CLAIM,
  CLAIMS,
  type ClaimOutcome,
  type ClaimPlace,
  type SourceFile,
} from "../../server/src/lsp/protocol";
import { LANGUAGE_IDS } from "./languages";

const FILES = `**/*.{${LANGUAGES.join(",")}}`;
const PAUSE_MS = 500;

export class ClaimTests {
  private readonly controller = tests.createTestController("pinvar", "Pinvar");
  private readonly listeners: Disposable;
  private readonly timers = new Map<string, NodeJS.Timeout>();

  constructor(private readonly client: LanguageClient) {
    const { controller } = this;
    const watcher = workspace.createFileSystemWatcher(FILES);
    controller.resolveHandler = controller.refreshHandler = async () => {
      for (const uri of await workspace.findFiles(FILES)) await this.discover(uri);
    };
    controller.createRunProfile(
      "Prove",
      TestRunProfileKind.Run,
      (request, token) => this.run(request, token),
      true,
    );
    this.listeners = Disposable.from(
      controller,
      watcher,
      ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map((on) =>
        on((uri) => this.schedule(uri)),
      ),
      workspace.onDidChangeTextDocument(({ document: { uri, languageId } }) => {
        if (LANGUAGE_IDS.includes(languageId) && workspace.getWorkspaceFolder(uri)) this.schedule(uri);
      }),
    );
  }

  dispose(): void {
    this.timers.forEach(clearTimeout);
    this.listeners.dispose();
  }

  private schedule(uri: Uri): void {
    clearTimeout(this.timers.get(`${uri}`));
    const update = async (): Promise<void> => {
      this.timers.delete(`${uri}`);
      await this.discover(uri);
      const file = this.controller.items.get(`${uri}`);
      if (file) this.controller.invalidateTestResults(file);
    };
    this.timers.set(
      `${uri}`,
      setTimeout(() => void update(), PAUSE_MS),
    );
  }

  /** A file that cannot be read has no tests. */
  private async discover(uri: Uri): Promise<void> {
    const { controller, client } = this;
    const claims = await sourceOf(uri)
      .then((source) => client.sendRequest<ClaimPlace[]>(CLAIMS, source))
      .catch(() => []);
    if (claims.length === 0) return controller.items.delete(`${uri}`);
    const file =
      controller.items.get(`${uri}`) ??
      controller.createTestItem(`${uri}`, workspace.asRelativePath(uri), uri);
    file.children.replace(
      claims.map(({ text, range }, index) =>
        Object.assign(controller.createTestItem(`${index}`, text, uri), {
          range: client.protocol2CodeConverter.asRange(range),
        }),
      ),
    );
    controller.items.add(file);
  }

  private async run(request: TestRunRequest, token: CancellationToken): Promise<void> {
    const run = this.controller.createTestRun(request);
    const chosen = request.include ?? [...this.controller.items].map(([, file]) => file);
    // The text may have changed within the last pause.
    const files = new Set(chosen.map((item) => item.parent ?? item));
    for (const { uri } of files) if (this.timers.has(`${uri}`)) await this.discover(uri!);
    const claims = chosen
      .flatMap((item) => (item.parent ? [item] : [...item.children].map(([, claim]) => claim)))
      .filter((claim) => !request.exclude?.some((item) => item === claim || item === claim.parent));
    await Promise.all(claims.map((claim) => this.check(claim, run, token)));
    run.end();
  }

  private async check(claim: TestItem, run: TestRun, token: CancellationToken): Promise<void> {
    run.started(claim);
    const { status, message, ms } = await sourceOf(claim.uri!)
      .then((source) =>
        this.client.sendRequest<ClaimOutcome>(CHECK_CLAIM, { ...source, index: Number(claim.id) }, token),
      )
      .catch(({ message }: Error): ClaimOutcome => ({ status: "error", message }));
    run.appendOutput(`${claim.label}\r\n${message.replaceAll("\n", "\r\n")}\r\n\r\n`, undefined, claim);
    if (status === "proved" || status === "pac") run.passed(claim, ms);
    else if (status === "cancelled" || token.isCancellationRequested) run.skipped(claim);
    else run[status === "error" ? "errored" : "failed"](claim, new TestMessage(message), ms);
  }
}

/** With its unsaved edits, if it is open. */
async function sourceOf(uri: Uri): Promise<SourceFile> {
  const open = workspace.textDocuments.find((document) => `${document.uri}` === `${uri}`);
  return {
    uri: `${uri}`,
    text: open?.getText() ?? new TextDecoder().decode(await workspace.fs.readFile(uri)),
  };
}
