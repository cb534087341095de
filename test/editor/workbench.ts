/** What a user does in VS Code. Every step waits for a condition, never for a time. */
import { expect, vi } from "vitest";
import { PATIENCE_MS } from "./code-server";

export function eventually(look) {
  return expect.poll(look, { timeout: PATIENCE_MS, interval: 250 });
}

export class Workbench {
  constructor(page) {
    this.page = page;
    this.editor = page.locator(".editor-group-container").first();
    this.statusBar = page.locator(".statusbar-item", { hasText: "Pinvar:" });
    this.panel = page.frameLocator("iframe.webview").frameLocator("#active-frame");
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

  /** In one look, since a refresh replaces the elements. From the top down. */
  lenses(text) {
    return this.editor.evaluate(
      (editor, text) =>
        [...editor.querySelectorAll(".codelens-decoration a")]
          .filter((lens) => lens.checkVisibility() && lens.textContent.includes(text))
          .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
          .map((lens) => lens.textContent),
      text,
    );
  }

  /** The texts that decorations add after lines. */
  inlineNotes() {
    return this.editor
      .locator(".view-line span span")
      .evaluateAll((spans) =>
        spans.map((span) => getComputedStyle(span, "::after").content).filter((text) => /=/.test(text)),
      );
  }

  async click(lens) {
    await this.page.mouse.move(0, 0);
    await this.page.locator(".monaco-hover:visible").waitFor({ state: "hidden" });
    await this.lens(lens).click();
  }

  titleButton(name) {
    return this.editor.locator(".editor-actions").getByRole("button", { name }).click();
  }

  /** Chooses from the context menu of a word. */
  async menu(word, entry) {
    const item = this.page.locator(".monaco-menu .action-item:visible", { hasText: entry });
    await this.retry(async () => {
      await this.word(word).click({ button: "right", position: { x: 4, y: 6 }, timeout: 10_000 });
      await item.hover({ timeout: 10_000 });
    });
    // A menu ignores the mouse for a moment after it opens, but not the keyboard.
    await this.page.keyboard.press("Enter");
  }

  /** Presses keys until the list of completions opens, since VS Code drops an answer that typing has overtaken. */
  suggest(keys, wanted) {
    const row = this.page.locator(".suggest-widget.visible .monaco-list-row", { hasText: wanted });
    return this.retry(async () => {
      await this.page.keyboard.press("Escape");
      for (const key of keys) await this.page.keyboard.press(key);
      await row.first().waitFor({ timeout: 10_000 });
    });
  }

  /** Waits until the list of completions has this entry, and gives all of them. */
  async suggestions(wanted) {
    const rows = this.page.locator(".suggest-widget.visible .monaco-list-row .label-name");
    await eventually(() => rows.allInnerTexts()).toContain(wanted);
    return rows.allInnerTexts();
  }

  closePanel() {
    return this.closeTab("Pinvar result");
  }

  async closeTab(name) {
    const tab = this.page.locator(".tab", { hasText: name });
    await tab.click({ button: "middle" });
    await tab.waitFor({ state: "detached" });
  }

  async text() {
    return (await this.editor.locator(".view-lines").innerText()).replaceAll("\u00a0", " ");
  }

  /** The names of the marks' pictures. */
  gutterMarks() {
    return this.editor
      .locator(".glyph-margin-widgets > div")
      .evaluateAll((marks) =>
        marks.flatMap((mark) => /([a-z]+)\.svg/.exec(getComputedStyle(mark).backgroundImage)?.[1] ?? []),
      );
  }

  /** The titles of the panel's plots that the browser could draw. */
  plots() {
    return this.panel
      .locator("figure img")
      .evaluateAll((images) => images.filter((it) => it.naturalWidth > 0).map((it) => it.alt));
  }

  async codeAction(title) {
    const rows = this.page.locator(".action-widget .monaco-list-row");
    await this.retry(async () => {
      await this.page.keyboard.press("Control+.");
      await rows.filter({ hasText: title }).waitFor({ timeout: 10_000 });
    });
    while (!(await rows.and(this.page.locator(".focused")).innerText()).includes(title))
      await this.page.keyboard.press("ArrowDown");
    await this.page.keyboard.press("Enter");
  }

  /** Takes what a file dialog suggests, once that ends as expected, or else the given path. */
  async acceptPath(ending, path) {
    const input = this.page.locator(".quick-input-box input");
    await eventually(async () => (await input.inputValue()).slice(-ending.length)).toBe(ending);
    if (path) await input.fill(path);
    await this.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  }

  /** Rests the pointer on a word until a hover with the wanted text shows, and gives all of its text. */
  async hover(word, wanted, part = "p") {
    const hover = this.page.locator(".monaco-hover:visible", {
      hasText: wanted,
      has: this.page.locator(part),
    });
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
    const hasText = word instanceof RegExp ? word : new RegExp(`^\\s*${word}\\s*$`);
    return this.editor.locator(".view-line span span", { hasText }).first();
  }

  async goTo(line, column) {
    await this.pick(":", `${line}:${column}`, "line");
  }

  /** If SCREENSHOTS names a folder, saves a picture there in each of the two themes. */
  async screenshot(name, height = 1100) {
    const folder = process.env.SCREENSHOTS;
    if (!folder) return;
    const viewport = this.page.viewportSize();
    const clip = { x: 0, y: 0, width: viewport.width, height };
    if (height > viewport.height) await this.page.setViewportSize({ ...viewport, height });
    for (const [colorScheme, theme, suffix] of [
      ["light", "vs", "-light"],
      ["dark", "vs-dark", ""],
    ]) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.locator(`.monaco-workbench.${theme}`).waitFor();
      // Nothing says when a new theme has been painted.
      await this.page.waitForTimeout(3000);
      await this.page.screenshot({ path: `${folder}/${name}${suffix}.png`, clip });
    }
    await this.page.setViewportSize(viewport);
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
      step().catch(async (error) => {
        await this.page.keyboard.press("Escape");
        throw error;
      });
    return vi.waitFor(attempt, { timeout: PATIENCE_MS });
  }
}
