import assert from "node:assert/strict";
import { at, MARKUP, useWebview } from "./webview";

suite("a table's page, in Chromium", () => {
  const webview = useWebview("page");
  const rows = [
    [
      [{ text: "CPU" }],
      [
        { text: "fast", location: at("fast") },
        { text: "slow", style: "struck" },
      ],
    ],
  ];
  const table = { title: "demo::scale", sections: [{ columns: ["Key", "Kernel"], rows }] };

  test("a link opens by mouse and by keyboard, and a lost kernel is struck out", async () => {
    await webview.show(table);
    await webview.page.keyboard.press("Tab");
    await webview.page.keyboard.press("Enter");
    await webview.page.getByRole("link").click();
    assert.deepEqual(await webview.opened(), ["fast", "fast"]);
    assert.equal(await webview.page.locator("s").innerText(), "slow");
  });

  test("it says when it is out of date, until it no longer is", async () => {
    await webview.show(table);
    await webview.post({ type: "outdated", reason: "There is no such op." });
    assert.match(await webview.page.getByRole("alert").innerText(), /There is no such op/);
    await webview.show(table);
    assert.ok(await webview.page.getByRole("alert").isHidden());
  });

  test("markup in a name stays text", async () => {
    const line = [{ text: MARKUP, style: "code", location: at(MARKUP) }];
    const section = { title: MARKUP, columns: [MARKUP], rows: [[line]], notes: [line] };
    await webview.show({ title: MARKUP, signature: MARKUP, sections: [section] });
    assert.equal(await webview.page.locator("main").textContent(), MARKUP.repeat(6));
  });
});
