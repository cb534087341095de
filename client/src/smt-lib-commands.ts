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
  const [folder] =
    (await window.showOpenDialog({
      title: "Folder for the certificates",
      defaultUri: folderOf(uri),
      canSelectFiles: false,
      canSelectFolders: true,
    })) ?? [];
  if (!folder) return;
  const names = (await workspace.fs.readDirectory(folder)).map(([name]) => name);
  const namesWith = (stem: string): string[] =>
    names.filter((name) => name.startsWith(stem) && /^\.\d+(-\d+)?\.smt2$/.test(name.slice(stem.length)));
  const base = posix.basename(uri.path);
  let stem = base;
  const doomed = await differing(
    folder,
    namesWith(stem),
    new Map(certificates.map(({ place, script }) => [`${stem}.${place}.smt2`, script])),
  );
  if (doomed.length > 0) {
    const choice = await window.showWarningMessage(
      `This folder has other certificates for a file called ${base}.`,
      { modal: true, detail: `Replace overwrites or deletes ${doomed.join(", ")}.` },
      "Replace",
      "Keep Both",
    );
    if (!choice) return;
    if (choice === "Replace")
      for (const name of doomed) await workspace.fs.delete(Uri.joinPath(folder, name));
    else for (let copy = 2; namesWith(stem).length > 0; copy++) stem = `${base}-${copy}`;
  }
  const written: string[] = [];
  for (const { place, script, caveat } of certificates) {
    const name = `${stem}.${place}.smt2`;
    await workspace.fs.writeFile(Uri.joinPath(folder, name), Buffer.from(script));
    written.push(name);
    if (caveat) void window.showWarningMessage(`${name}: ${caveat}`);
  }
  void window.showInformationMessage(
    written.length > 0
      ? `Wrote ${written.join(", ")}.`
      : "No query in this file is proved, so no certificate was written.",
  );
}

/** The files that are not as wanted. Each is for another problem, or for a query that is no longer proved. */
async function differing(
  folder: Uri,
  names: readonly string[],
  wanted: ReadonlyMap<string, string>,
): Promise<string[]> {
  const contents = await Promise.all(names.map((name) => workspace.fs.readFile(Uri.joinPath(folder, name))));
  return names.filter((name, index) => Buffer.from(contents[index]!).toString() !== wanted.get(name));
}
