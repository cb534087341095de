import { readdir, readFile } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import { window, workspace, type Uri } from "vscode";

/** Opens an untitled copy, so that edits leave the bundled example as it is. */
export async function openExample(extensionUri: Uri): Promise<void> {
  const folder = join(extensionUri.fsPath, "examples");
  const paths = (await readdir(folder, { recursive: true })).filter((path) =>
    /\.(pint|prob|pgcl)$/.test(path),
  );
  const examples = await Promise.all(
    paths.sort().map(async (path) => {
      const content = await readFile(join(folder, path), "utf8");
      return { label: basename(path), detail: /^\/\/ (.*)/.exec(content)?.[1], content };
    }),
  );
  const chosen = await window.showQuickPick(examples, {
    placeHolder: "Choose an example",
    matchOnDetail: true,
  });
  if (!chosen) return;
  const language = `pinvar-${extname(chosen.label).slice(1)}`;
  await window.showTextDocument(await workspace.openTextDocument({ content: chosen.content, language }));
}
