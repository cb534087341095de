/** The settings under `pinvar`, which package.json documents. */
import {
  DidChangeConfigurationNotification,
  type ClientCapabilities,
  type Connection,
} from "vscode-languageserver";
import { isTimeout } from "../core/limits";
import { DEFAULT_COMMON_OPTIONS } from "../core/problem";

export interface Settings {
  readonly runOnSave: boolean;
  readonly liveResults: boolean;
  /** A query is live if its last run took less. */
  readonly liveSeconds: number;
  /** In seconds. */
  readonly timeout: number;
  readonly inlayHints: boolean;
  readonly hoverPlots: boolean;
}

type Written = Partial<Record<keyof Settings, unknown>> | null | undefined;

const SECTION = "pinvar";

/** A value of the wrong type, or out of range, gives way to the default. */
export function settingsOf(written: Written): Settings {
  const { timeout, liveSeconds } = written ?? {};
  return {
    runOnSave: written?.runOnSave === true,
    liveResults: written?.liveResults !== false,
    liveSeconds: isTimeout(liveSeconds) ? liveSeconds : 2,
    timeout: isTimeout(timeout) ? timeout : DEFAULT_COMMON_OPTIONS.timeout,
    inlayHints: written?.inlayHints !== false,
    hoverPlots: written?.hoverPlots !== false,
  };
}

/** Asks a client that can be asked. The others send their settings with each change. */
export async function watchSettings(
  connection: Connection,
  { workspace }: ClientCapabilities,
  onChange: (settings: Settings) => void,
): Promise<void> {
  const ask = async (): Promise<void> =>
    onChange(settingsOf(await connection.workspace.getConfiguration(SECTION)));
  connection.onDidChangeConfiguration(({ settings }) => {
    if (workspace?.configuration) ask().catch((error) => connection.console.error(String(error)));
    else onChange(settingsOf(settings?.[SECTION]));
  });
  if (workspace?.didChangeConfiguration?.dynamicRegistration) {
    await connection.client.register(DidChangeConfigurationNotification.type, { section: SECTION });
  }
  if (workspace?.configuration) await ask();
}
