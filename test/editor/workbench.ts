/** What a user does in VS Code. Every step waits for a condition, never for a time. */
import { expect } from "vitest";
import { PATIENCE_MS } from "./code-server";

export class Workbench {
  constructor(page) {
    this.page = page;
    this.editor = page.locator(".editor-group-container").first();
  }

  async open(name) {
    await this.pick("", name);
    await this.page.locator(".tab.active", { hasText: name }).waitFor();
  }

  command(title) {
    return this.pick(">", title);
  }

  lens(text) {
    return this.editor.locator(".codelens-decoration a:visible", { hasText: text }).first();
  }

  /** Rests the pointer on a word until a hover with the wanted text shows, and gives all of its text. */
  async hover(word, wanted) {
    const hover = this.page.locator(".monaco-hover:visible", { hasText: wanted });
    await this.retry(async () => {
      await this.page.mouse.move(0, 0);
      const { x, y, height } = await this.word(word).boundingBox();
      await this.page.mouse.move(x + 12, y + height / 2, { steps: 3 });
      await hover.waitFor({ timeout: 5000 });
    });
    return (await hover.innerText()).replaceAll("\u00a0", " ");
  }

  /** The first token in the editor that is this word. */
  word(word) {
    return this.editor.locator(".view-line span span", { hasText: new RegExp(`^\\s*${word}\\s*$`) }).first();
  }

  async goTo(line, column) {
    await this.pick(":", `${line}:${column}`, "line");
  }

  /** Saves a picture for the README, if SCREENSHOTS names a folder. */
  async screenshot(name, clip) {
    const folder = process.env.SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: `${folder}/${name}.png`, clip });
  }

  async pick(prefix, text, entry = text) {
    const input = this.page.locator(".quick-input-box input");
    await this.retry(async () => {
      await this.page.locator(".command-center-center").click({ timeout: 10_000 });
      await input.fill(prefix + text, { timeout: 10_000 });
      const row = this.page.locator(".quick-input-list .monaco-list-row:visible", { hasText: entry });
      await row.first().click({ timeout: 10_000 });
    });
  }

  /** For steps that the workbench drops while it is still starting. */
  retry(step) {
    const attempt = () =>
      step().then(
        () => "done",
        (error) => this.page.keyboard.press("Escape").then(() => error.message),
      );
    return expect.poll(attempt, { timeout: PATIENCE_MS }).toBe("done");
  }
}
