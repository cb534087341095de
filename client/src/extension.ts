import type { ExtensionContext } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import type { InitializationOptions } from "../../server/src/lsp/protocol";
import { LANGUAGES } from "../../server/src/syntax/source";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  client = new LanguageClient(
    "pinvar",
    "Pinvar",
    { module: context.asAbsolutePath("dist/server.js"), transport: TransportKind.ipc },
    {
      // No scheme is named, so that untitled files count too.
      documentSelector: LANGUAGES.map((language) => ({ language: `pinvar-${language}` })),
      initializationOptions: { isPinvarClient: false } satisfies InitializationOptions,
    },
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
