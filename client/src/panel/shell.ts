import { randomUUID } from "node:crypto";
import { Uri, type Webview } from "vscode";

/** The page holds no text of the user's: its script adds that as text nodes. Plots are images, which run no script. */
export function pageShell(webview: Webview, folder: Uri): string {
  const nonce = randomUUID();
  const address = (name: string): string => webview.asWebviewUri(Uri.joinPath(folder, name)).toString();
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    "img-src data:",
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
    `script-src 'nonce-${nonce}'`,
  ].join("; ");
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${address("page.css")}">
    <title>Pinvar result</title>
  </head>
  <body><script nonce="${nonce}" src="${address("page.js")}"></script></body>
</html>`;
}
