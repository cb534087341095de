/** The examples, the manual and the walkthrough. */
import { readdir, readFile } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import { commands, Uri, ViewColumn, window, workspace } from "vscode";

/** Opens an untitled copy, so that edits leave the bundled example as it is. */
export async function openExample(extensionUri: Uri): Promise<void> {
  const examples = (await filesIn(extensionUri, "examples", /\.(pint|prob|pgcl)$/)).map(
    ({ path, content }) => ({
      label: basename(path),
      detail: /^\/\/ (.*)/.exec(content)?.[1],
      content,
    }),
  );
  const chosen = await window.showQuickPick(examples, {
    placeHolder: "Choose an example",
    matchOnDetail: true,
  });
  if (!chosen) return;
  const language = `pinvar-${extname(chosen.label).slice(1)}`;
  // The walkthrough is a tab of no known kind, and stays in view.
  const { activeTab } = window.tabGroups.activeTabGroup;
  const column = activeTab && activeTab.input === undefined ? ViewColumn.Beside : ViewColumn.Active;
  await window.showTextDocument(
    await workspace.openTextDocument({ content: chosen.content, language }),
    column,
  );
}

export async function openManual(extensionUri: Uri): Promise<void> {
  const pages = (await filesIn(extensionUri, "docs", /\.md$/)).map(({ path, content }) => ({
    label: /^# (.*)/.exec(content)?.[1] ?? basename(path),
    path,
  }));
  const isFirst = ({ path }: { path: string }): number => Number(path.endsWith("tutorial.md"));
  const chosen = await window.showQuickPick(
    pages.sort((a, b) => isFirst(b) - isFirst(a)),
    { placeHolder: "Choose a page of the manual" },
  );
  if (chosen) await commands.executeCommand("markdown.showPreview", Uri.file(chosen.path));
}

/** A walkthrough does not see the commands of lenses and light bulbs. It sees a context key change, once it has been opened. */
export function tick(step: "run" | "panel" | "keep"): void {
  for (const value of [false, true])
    void commands.executeCommand("setContext", `pinvar.walkthrough.${step}`, value);
}

async function filesIn(
  extensionUri: Uri,
  name: string,
  pattern: RegExp,
): Promise<{ path: string; content: string }[]> {
  const folder = join(extensionUri.fsPath, name);
  const paths = (await readdir(folder, { recursive: true }))
    .filter((path) => pattern.test(path))
    .sort()
    .map((path) => join(folder, path));
  return Promise.all(paths.map(async (path) => ({ path, content: await readFile(path, "utf8") })));
}
