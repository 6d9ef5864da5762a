import type { Frame, Page } from "playwright-core";

const PATIENCE_MS = 60_000;

/** Tries until `attempt` stops throwing, since nearly everything in an editor happens a little later. */
export async function eventually<T>(attempt: () => T | PromiseLike<T>, patience = PATIENCE_MS): Promise<T> {
  for (const deadline = Date.now() + patience; ; await new Promise((resolve) => setTimeout(resolve, 150))) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** VS Code's window, worked by mouse and keyboard. */
export class Workbench {
  constructor(readonly page: Page) {}

  get statusItem() {
    return this.page.locator('[id="oplens.oplens.status"]');
  }

  get activityBarIcon() {
    return this.page.locator(".activitybar").getByRole("tab", { name: /^OpLens/ });
  }

  get quickInput() {
    return this.page.locator(".quick-input-widget");
  }

  get quickInputBox() {
    return this.quickInput.locator(".quick-input-box input");
  }

  get hover() {
    return this.page.locator(".monaco-hover:visible");
  }

  notification(text: string | RegExp) {
    return this.page.locator(".notification-list-item", { hasText: text });
  }

  item(label: string | RegExp) {
    return this.quickInput
      .locator(".monaco-list-row")
      .filter({ has: this.page.locator(".label-name", { hasText: label }) });
  }

  treeItem(label: string) {
    const name = this.page.locator(".label-name").getByText(label, { exact: true });
    return this.page.locator(".sidebar").getByRole("treeitem").filter({ has: name });
  }

  async runFromPalette(title: string) {
    await this.searchPalette(title);
    await this.item(title).first().click();
  }

  async searchPalette(text: string) {
    // A webview that was just given the focus takes it a moment later, which closes the palette.
    await eventually(async () => {
      // One that has the focus may be too busy to pass the key on.
      await this.page.evaluate("document.activeElement.blur()");
      await this.page.keyboard.press("F1");
      await this.quickInputBox.fill(`>${text}`, { timeout: 5000 });
      await this.item(text).first().waitFor({ timeout: 5000 });
    });
  }

  /** Waits for the prompt that shows `asked`, as the one before it may still be there. */
  async prompt(asked: string | RegExp) {
    await this.quickInput.getByText(asked).or(this.quickInput.getByPlaceholder(asked)).first().waitFor();
  }

  async pick(asked: string | RegExp, label: string | RegExp) {
    await this.prompt(asked);
    await this.item(label).first().click();
  }

  async answer(asked: string | RegExp, text: string) {
    await this.prompt(asked);
    await this.type(text);
    await this.page.keyboard.press("Enter");
  }

  async pressOk() {
    await this.quickInput.getByRole("button", { name: "OK" }).click();
  }

  async type(text: string) {
    await this.quickInputBox.fill(text);
  }

  async pickFromMenu(name: string) {
    const entry = this.page.getByRole("menuitem", { name });
    // A menu ignores a click that comes too soon after it opens.
    await entry.waitFor();
    await eventually(async () => {
      if (await entry.isVisible()) await entry.click({ delay: 300, timeout: 5000 });
      await entry.waitFor({ state: "hidden", timeout: 2000 });
    });
  }

  /** The webview that holds this element. */
  webview(selector: string): Promise<Frame> {
    return eventually(async () => {
      for (const frame of this.page.frames().filter((frame) => frame !== this.page.mainFrame())) {
        if (await frame.locator(selector).count()) return frame;
      }
      throw new Error(`No webview holds ${selector}`);
    });
  }
}
