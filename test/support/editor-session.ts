/** A bare editor, which talks to the built `pinvar lsp --stdio`. */
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { TextDocument } from "vscode-languageserver-textdocument";
import {
  createMessageConnection,
  type CodeLens,
  type Command,
  type Diagnostic,
  type Hover,
  type MarkupContent,
  type MessageConnection,
  type PublishDiagnosticsParams,
  type Range,
} from "vscode-languageserver/node";

export interface SessionOptions {
  readonly isPinvarClient?: boolean;
  readonly nodeArguments?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

/** A .pint query whose linear program takes minutes. */
export const LONG_JOB = `var x, y, z: real in [-1, 1];
interpolate sin(9 * x * y) > z, sin(9 * x * y) < z - 0.1
  with method = scenario, degree = 14, epsilon = 0.1, timeout = 600;
`;

export class EditorSession {
  readonly server: ChildProcessWithoutNullStreams;
  readonly connection: MessageConnection;
  readonly exited: Promise<unknown[]>;
  readonly messages: string[] = [];
  private readonly published = new Map<string, PublishDiagnosticsParams>();
  private readonly news = new EventTarget();
  private opened = 0;

  /** The server leads a process group of its own, so that a test can see whether anything is left of it. */
  private constructor({ nodeArguments = [], env }: SessionOptions) {
    this.server = spawn(process.execPath, [...nodeArguments, "dist/cli.js", "lsp", "--stdio"], {
      detached: true,
      env: { ...process.env, ...env },
    });
    this.server.stderr.pipe(process.stderr);
    this.exited = once(this.server, "exit");
    this.connection = createMessageConnection(this.server.stdout, this.server.stdin);
    this.connection.onNotification(
      "textDocument/publishDiagnostics",
      (published: PublishDiagnosticsParams) => {
        this.published.set(published.uri, published);
        this.news.dispatchEvent(new Event("news"));
      },
    );
    this.connection.onNotification("window/showMessage", ({ message }) => void this.messages.push(message));
    this.connection.onRequest(
      "workspace/codeLens/refresh",
      () => void this.news.dispatchEvent(new Event("news")),
    );
    this.connection.listen();
  }

  static async start({ isPinvarClient, ...options }: SessionOptions = {}): Promise<EditorSession> {
    const session = new EditorSession(options);
    await session.connection.sendRequest("initialize", {
      processId: null,
      rootUri: null,
      capabilities: {
        workspace: { codeLens: { refreshSupport: true } },
        textDocument: {
          hover: { contentFormat: ["markdown"] },
          codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } } },
        },
      },
      initializationOptions: { isPinvarClient },
    });
    await session.connection.sendNotification("initialized", {});
    return session;
  }

  open(text: string, languageId = "prob", uri = `untitled:${this.opened++}`): OpenFile {
    void this.connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri, languageId, version: 1, text },
    });
    return new OpenFile(this, TextDocument.create(uri, languageId, 1, text));
  }

  configure(pinvar: object): Promise<void> {
    return this.connection.sendNotification("workspace/didChangeConfiguration", { settings: { pinvar } });
  }

  latestDiagnostics(uri: string): PublishDiagnosticsParams | undefined {
    return this.published.get(uri);
  }

  /** Looks again whenever the server says that something has changed. */
  async until<T>(look: () => T | Promise<T>): Promise<NonNullable<T>> {
    for (;;) {
      const news = once(this.news, "news");
      const seen = await look();
      if (seen) return seen;
      await news;
    }
  }

  async stop(): Promise<void> {
    await this.connection.sendRequest("shutdown");
    await this.connection.sendNotification("exit");
    await this.exited;
    this.connection.dispose();
  }
}

/** Places are named by the first occurrence of some text. */
export class OpenFile {
  constructor(
    private readonly session: EditorSession,
    readonly text: TextDocument,
  ) {}

  request<T>(method: string, parameters: object = {}): Promise<T> {
    return this.session.connection.sendRequest(method, {
      textDocument: { uri: this.text.uri },
      ...parameters,
    });
  }

  notify(method: string, parameters: object = {}): void {
    const { uri, version } = this.text;
    void this.session.connection.sendNotification(method, { textDocument: { uri, version }, ...parameters });
  }

  rangeOf(part: string): Range {
    const start = this.text.getText().indexOf(part);
    if (start < 0) throw new Error(`The text has no ${part}`);
    return { start: this.text.positionAt(start), end: this.text.positionAt(start + part.length) };
  }

  replace(part: string | Range, text: string): void {
    const contentChanges = [{ range: typeof part === "string" ? this.rangeOf(part) : part, text }];
    TextDocument.update(this.text, contentChanges, this.text.version + 1);
    this.notify("textDocument/didChange", { contentChanges });
  }

  /** All of them, or those on such a text. */
  async lenses(on = /^/): Promise<Command[]> {
    const lenses = await this.request<CodeLens[]>("textDocument/codeLens");
    return lenses.filter(({ range }) => on.test(this.text.getText(range))).map(({ command }) => command!);
  }

  /** Waits for a lens with such a title. */
  lens(title: RegExp): Promise<Command> {
    return this.session.until(async () => (await this.lenses()).find((lens) => title.test(lens.title)));
  }

  async click(title: RegExp): Promise<void> {
    await this.session.connection.sendRequest("workspace/executeCommand", await this.lens(title));
  }

  async hover(part: string): Promise<string | undefined> {
    const hover = await this.request<Hover | null>("textDocument/hover", {
      position: this.rangeOf(part).start,
    });
    return (hover?.contents as MarkupContent | undefined)?.value;
  }

  /** Waits for those of the current version, and for any condition on them. */
  diagnostics(areWanted: (diagnostics: Diagnostic[]) => boolean = () => true): Promise<Diagnostic[]> {
    return this.session.until(() => {
      const published = this.session.latestDiagnostics(this.text.uri);
      const isWanted = published?.version === this.text.version && areWanted(published.diagnostics);
      return isWanted ? published.diagnostics : undefined;
    });
  }
}
