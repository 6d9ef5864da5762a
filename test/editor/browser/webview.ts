import assert from "node:assert/strict";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { webviewHtml } from "../../../client/src/webviews/html";
import { launchChromium } from "../launch/chromium";
import { ROOT } from "../launch/profile";
import { findChromium, isEditorRequired } from "../launch/programs";

/** Never contacted: the page's requests are answered before they leave the browser. */
const ORIGIN = "https://webview.invalid";

/** Gives each test of the suite the built webview, in its real document, with a stand-in for VS Code's message port. */
export function useWebview(name: string) {
  let browser: Browser;
  let errors: string[];
  const webview = {
    page: undefined as Page,
    /** Resolves once the page has dealt with the message. */
    post: (data: object) =>
      webview.page.evaluate(
        (json) => dispatchEvent(new MessageEvent("message", { data: JSON.parse(json) })),
        JSON.stringify(data),
      ),
    show: (content: unknown) => webview.post({ type: "show", content }),
    opened: () =>
      webview.page.evaluate("sent.filter(({ type }) => type === 'open').map(({ location }) => location.uri)"),
  };

  suiteSetup(async function () {
    this.timeout(180_000);
    const chromium = findChromium();
    if (!chromium) {
      const message = "Chromium was not found. Install it, or name it in OPLENS_CHROMIUM.";
      assert.ok(!isEditorRequired, message);
      console.log(`    ${message}`);
      this.skip();
    }
    browser = await launchChromium(chromium);
    const page = (webview.page = await browser.newPage({ viewport: { width: 1000, height: 600 } }));
    page.on("pageerror", ({ message }) => errors.push(message));
    await page.addInitScript(
      "window.sent = []; window.acquireVsCodeApi = () => ({ postMessage: (each) => sent.push(each) });",
    );
    await page.route(`${ORIGIN}/`, (route) =>
      route.fulfill({ contentType: "text/html", body: webviewHtml(`${ORIGIN}/${name}`, ORIGIN) }),
    );
    for (const file of [`${name}.js`, `${name}.css`]) {
      await page.route(`${ORIGIN}/${file}`, (route) => route.fulfill({ path: join(ROOT, "dist/webviews", file) }));
    }
  });
  suiteTeardown(() => browser?.close());
  setup(async () => {
    errors = [];
    await webview.page.goto(ORIGIN);
  });
  teardown(() => assert.deepEqual(errors, []));
  return webview;
}

export const at = (uri: string) => ({
  uri,
  range: { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } },
});

export const MARKUP = `"'><img src=x onerror="window.ran=1"><script>window.ran=1</script><b>bold</b>`;
