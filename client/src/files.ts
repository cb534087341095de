import { homedir } from "node:os";
import { posix } from "node:path";
import { Uri, window, workspace } from "vscode";

/** Asks where to save something made from a document, and suggests a name beside it. */
export async function saveBeside(document: Uri, suffix: string, text: string): Promise<void> {
  const defaultUri = Uri.joinPath(folderOf(document), `${posix.parse(document.path).name}-${suffix}`);
  const destination = await window.showSaveDialog({ defaultUri });
  if (destination) await workspace.fs.writeFile(destination, Buffer.from(text));
}

export function folderOf(document: Uri): Uri {
  if (document.scheme !== "untitled") return Uri.joinPath(document, "..");
  return workspace.workspaceFolders?.[0]?.uri ?? Uri.file(homedir());
}
