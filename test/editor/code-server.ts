/** Real VS Code for tests: code-server with the packaged extension installed, shown in Chromium. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { globSync } from "tinyglobby";

export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tips.enabled": false,
  "window.autoDetectColorScheme": true,
  "workbench.preferredDarkColorTheme": "Default Dark Modern",
  "workbench.preferredLightColorTheme": "Default Light Modern",
  "chat.disableAIFeatures": true,
  "breadcrumbs.enabled": false,
  "editor.minimap.enabled": false,
  "editor.fontFamily": "DejaVu Sans Mono",
  "editor.fontSize": 13,
  "editor.scrollBeyondLastLine": false,
  "editor.wordWrap": "on",
  "files.autoSave": "off",
  "git.enabled": false,
  // However slow the machine, no query runs out of time, and each counts as quick.
  "pinvar.timeout": 300,
  "pinvar.liveSeconds": 300,
};

/** Opens a copy of examples/, with the given files and settings added. */
export async function startVsCode(files, settings = {}) {
  const home = mkdtempSync(join(tmpdir(), "pinvar-editor-"));
  const workspace = join(home, "examples");
  cpSync("examples", workspace, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(workspace, name), text);
  mkdirSync(join(home, "user/User"), { recursive: true });
  writeFileSync(join(home, "user/User/settings.json"), JSON.stringify({ ...SETTINGS, ...settings }));

  const program = findProgram("code-server");
  const folders = ["--user-data-dir", join(home, "user"), "--extensions-dir", join(home, "extensions")];
  const env = {
    ...process.env,
    // code-server needs the version of Node that is installed beside it.
    PATH: dirname(program) + delimiter + process.env.PATH,
    EXTENSIONS_GALLERY: "{}",
    XDG_CONFIG_HOME: home,
    XDG_DATA_HOME: home,
  };
  execFileSync(program, [...folders, "--install-extension", "pinvar.vsix"], { env });
  const switchedOff = ["telemetry", "update-check", "workspace-trust", "proxy", "getting-started-override"];
  const server = spawn(
    program,
    [
      ...folders,
      "--bind-addr",
      "127.0.0.1:0",
      "--auth",
      "none",
      ...switchedOff.map((it) => `--disable-${it}`),
    ],
    { env, detached: true, stdio: ["ignore", "pipe", "inherit"] },
  );
  const exited = once(server, "exit");
  let browser;
  const stop = async () => {
    await browser?.close();
    if (server.exitCode === null) process.kill(-server.pid, "SIGKILL");
    await exited;
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };

  try {
    const address = await addressOf(server);
    browser = await chromium.launch({
      executablePath: findProgram("chromium"),
      args: ["background-networking", "component-update", "sync", "quic", "gpu"].map(
        (it) => `--disable-${it}`,
      ),
    });
    const page = await browser.newPage({
      viewport: { width: 1360, height: 1100 },
      colorScheme: "dark",
      permissions: ["clipboard-read", "clipboard-write"],
    });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(`${address}?folder=${encodeURIComponent(workspace)}`);
    await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    return {
      page,
      workspace,
      stop,
      extensionFolder: () =>
        globSync("pinvar.*", {
          cwd: join(home, "extensions"),
          absolute: true,
          onlyDirectories: true,
          expandDirectories: false,
        })[0],
      killLanguageServer: () => process.kill(languageServerOf(home), "SIGKILL"),
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** The one process that runs the server which was installed in this folder. */
function languageServerOf(home) {
  const pattern = `${home}/extensions/.*/dist/server.js`;
  return Number.parseInt(execFileSync("pgrep", ["-f", pattern], { encoding: "utf8" }));
}

function findProgram(name) {
  const places = process.env.PATH.split(delimiter).map((folder) => join(folder, name));
  const program = places.find(existsSync);
  if (!program)
    throw new Error(`The editor tests need ${name} on the PATH. .ci/run shows how to install it.`);
  return program;
}

function addressOf(server) {
  return new Promise((resolve, reject) => {
    server.on("exit", (status) => reject(new Error(`code-server ended with status ${status}`)));
    createInterface(server.stdout).on("line", (line) => {
      const address = /HTTP server listening on (\S+)/.exec(line)?.[1];
      if (address) resolve(address);
    });
  });
}
