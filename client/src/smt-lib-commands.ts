import { posix } from "node:path";
import { Uri, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { CERTIFICATES, CONVERT_SMT_LIB, type Certificate } from "../../server/src/lsp/protocol";
import { folderOf } from "./files";
import { requireEditor } from "./languages";

export async function convertSmtLib(client: LanguageClient): Promise<void> {
  const text = window.activeTextEditor?.document.getText();
  if (text === undefined) throw new Error("Open an SMT-LIB script first.");
  const content = await client.sendRequest<string>(CONVERT_SMT_LIB, { text });
  await window.showTextDocument(await workspace.openTextDocument({ content, language: "pinvar-pint" }));
}

export async function writeCertificates(client: LanguageClient): Promise<void> {
  const { uri } = requireEditor().document;
  const certificates = await client.sendRequest<Certificate[]>(CERTIFICATES, { uri: uri.toString() });
  if (certificates.length === 0)
    throw new Error("No query in this file has a proved result. Run the file first.");
  const [folder] =
    (await window.showOpenDialog({
      title: "Folder for the certificates",
      defaultUri: folderOf(uri),
      canSelectFiles: false,
      canSelectFolders: true,
    })) ?? [];
  if (!folder) return;
  for (const { place, script, caveat } of certificates) {
    const name = `${posix.basename(uri.path)}.${place}.smt2`;
    await workspace.fs.writeFile(Uri.joinPath(folder, name), Buffer.from(script));
    if (caveat) void window.showWarningMessage(`${name}: ${caveat}`);
  }
  void window.showInformationMessage(
    `Wrote ${certificates.length === 1 ? "1 certificate" : `${certificates.length} certificates`}.`,
  );
}
