import assert from "node:assert/strict";
import { eventually } from "../workbench";
import { at, MARKUP, useWebview } from "./webview";

const HOWS = ["native", "decomposes", "raises", "unknown", "falls-back"];
const STATE_OF = { native: "own", raises: "none", unknown: "unknown" };

/** `rows` maps an op to its cells, each a `how` or a whole cell. */
function matrix(title: string, backends: string[], rows: Record<string, (string | object)[]>) {
  const made = Object.entries(rows).map(([op, cells]) => ({
    op,
    builtIn: op.startsWith("aten::"),
    location: at(op),
    cells: cells.map((cell, column) =>
      typeof cell === "string"
        ? {
            state: STATE_OF[cell] ?? "inherited",
            how: cell,
            location: cell === "native" ? at(`${op} ${backends[column]}`) : undefined,
          }
        : cell,
    ),
  }));
  const total = (counted: typeof made, namespace?: string) => ({
    namespace,
    ops: counted.length,
    counts: backends.map((_, column) => ({
      how: Object.fromEntries(
        HOWS.map((how) => [how, counted.filter(({ cells }) => cells[column].how === how).length]),
      ),
    })),
  });
  const aten = made.filter(({ builtIn }) => builtIn);
  return { title, backends, rows: made, totals: [total(made), ...(aten.length ? [total(aten, "aten")] : [])] };
}

const TORCH = matrix("PyTorch", ["CPU", "CUDA"], {
  "aten::add": ["native", "falls-back"],
  "aten::mul": ["native", "decomposes"],
  "demo::scale": ["raises", "native"],
  "demo::shift": ["decomposes", "unknown"],
});
const TENSORFLOW = matrix("TensorFlow", ["CPU"], {
  AnyType: ["native"],
  Squash: [{ state: "own", how: "native", types: ["float", "half"], only: ["cuda"], detail: "SquashOp" }],
  Stretch: [{ state: "own", how: "native", types: ["float"] }],
});

suite("the coverage matrix, in Chromium", () => {
  const webview = useWebview("coverage");
  const names = () => webview.page.locator(".body [role=rowheader]").allInnerTexts();
  const row = (name: string) =>
    webview.page.getByRole("row").filter({ hasText: name }).getByRole("gridcell").allTextContents();
  const active = () => webview.page.locator("footer .detail").innerText();
  const choose = (label: string, value: string) => webview.page.getByLabel(label, { exact: true }).selectOption(value);
  const press = async (...keys: string[]) => {
    for (const key of keys) await webview.page.keyboard.press(key);
  };
  setup(() => webview.show([TORCH, TENSORFLOW]));

  test("each state has a mark and a word, not only a colour", async () => {
    assert.deepEqual(await row("demo::scale"), ["✗raises", "●native"]);
    assert.deepEqual(await row("demo::shift"), ["○decomposes", "?unknown"]);
  });

  test("the workspace's own ops come before the built-in ones", async () => {
    assert.deepEqual(await names(), ["demo::scale", "demo::shift", "aten::add", "aten::mul"]);
  });

  test("each backend has a bar, in which a fallback is no coverage, and its share of aten", async () => {
    const lines = webview.page.getByLabel("Summary").getByRole("listitem");
    assert.deepEqual(await lines.allTextContents(), [
      "CPU75%●native 2○decomposes 1✗raises 1",
      "CUDA≥50%●native 1○decomposes 1↓falls back 1?unknown 1",
    ]);
    const widthOf = async (how) => (await lines.first().locator(`.bar .${how}`).boundingBox()).width;
    assert.equal(Math.round((await widthOf("native")) / (await widthOf("raises"))), 2);
    assert.deepEqual(await row("All aten (2)"), ["100%", "50% ↓1"]);
  });

  test("a count in the summary shows its ops", async () => {
    await webview.page.getByRole("button", { name: "raises 1" }).click();
    assert.deepEqual(await names(), ["demo::scale"]);
  });

  test("it filters by name, and totals what is shown", async () => {
    await webview.page.getByLabel("Filter ops").fill("SCALE demo");
    assert.deepEqual(await names(), ["demo::scale"]);
    assert.deepEqual(await row("Shown (1)"), ["0% ✗1", "100%"]);
    await webview.page.getByLabel("Filter ops").fill("(");
    assert.ok(await webview.page.getByText("No op matches").isVisible());
  });

  test("a backend that is picked shows its gaps, and then any other state", async () => {
    await choose("Backend", "CUDA");
    assert.deepEqual(await names(), ["aten::add"]);
    await choose("State", "decomposes");
    assert.deepEqual(await names(), ["aten::mul"]);
  });

  test("it shows TensorFlow's types, and the ops that lack one", async () => {
    await choose("Framework", "TensorFlow");
    assert.deepEqual(await row("Squash"), ["●* float, half"]);
    await choose("Type", "half");
    await choose("Backend", "CPU");
    assert.deepEqual(await names(), ["Stretch"]);
  });

  test("a header sorts by its column, and a second click reverses that", async () => {
    const header = webview.page.getByRole("columnheader", { name: "CUDA" });
    await header.click();
    assert.deepEqual(await names(), ["aten::add", "demo::shift", "aten::mul", "demo::scale"]);
    await header.click();
    assert.deepEqual(await names(), ["demo::scale", "aten::mul", "demo::shift", "aten::add"]);
    assert.equal(await header.getAttribute("aria-sort"), "descending");
  });

  test("a click opens the kernel or the definition, where there is one", async () => {
    await webview.page.getByTitle("demo::scale on CUDA").click();
    await webview.page.getByTitle("demo::scale on CPU").click();
    await webview.page.getByRole("rowheader", { name: "demo::shift" }).click();
    assert.deepEqual(await webview.opened(), ["demo::scale CUDA", "demo::shift"]);
  });

  test("the keyboard alone filters, moves, opens and sorts", async () => {
    await press("/", "d", "e", "ArrowDown", "End");
    assert.equal(await active(), "demo::scale on CUDA: native");
    await press("Enter");
    assert.deepEqual(await webview.opened(), ["demo::scale CUDA"]);
    await press("ArrowDown", "ArrowDown", "ArrowLeft");
    assert.equal(await active(), "demo::shift on CPU: decomposes");
    const id = await webview.page.getByRole("grid").getAttribute("aria-activedescendant");
    assert.equal(await webview.page.locator(`#${id}`).textContent(), "○decomposes");
    await press("Control+Home", "Space");
    assert.deepEqual(await names(), ["demo::shift", "demo::scale"]);
  });

  test("Down enters the table on a page just opened", async () => {
    await press("ArrowDown", "ArrowRight");
    assert.equal(await active(), "demo::scale on CPU: raises");
  });

  test("new content keeps the filter and the order", async () => {
    await webview.page.getByLabel("Filter ops").fill("demo");
    await webview.page.getByRole("columnheader", { name: "Op" }).click();
    await webview.show([
      matrix("PyTorch", ["CPU"], { "demo::a": ["native"], "demo::b": ["native"], "other::c": ["native"] }),
    ]);
    assert.deepEqual(await names(), ["demo::b", "demo::a"]);
  });

  test("a workspace with no ops gets a sentence", async () => {
    await webview.show([]);
    assert.ok(await webview.page.getByText("No op is defined").isVisible());
    assert.ok(await webview.page.getByRole("grid").isHidden());
  });

  test("markup in a name stays text", async () => {
    const cell = { state: "own", how: "native", detail: MARKUP, types: [MARKUP], only: [MARKUP] };
    await webview.show([matrix(MARKUP, [MARKUP], { [MARKUP]: [cell] }), TORCH]);
    await choose("Framework", MARKUP);
    await webview.page.locator(".body [role=gridcell]").click();
    assert.deepEqual(await names(), [MARKUP]);
    assert.equal(await active(), `${MARKUP} on ${MARKUP}: native · ${MARKUP} · ${MARKUP} · only in ${MARKUP}`);
    assert.equal(await webview.page.locator("img, b, script:not([src])").count(), 0);
  });

  test("the content policy stops a script that gets in all the same", async () => {
    const violated = await webview.page.evaluate(`new Promise((resolve) => {
      addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
      document.body.insertAdjacentHTML("beforeend", '<button onclick="window.ran = 1"></button>');
      document.querySelector("button").click();
    })`);
    assert.equal(violated, "script-src-attr");
    assert.equal(await webview.page.evaluate("window.ran"), undefined);
  });

  test("of 5,000 ops only those in sight are drawn, and every one can be reached", async () => {
    const backends = Array.from({ length: 20 }, (_, column) => `Backend${column}`);
    const ops = Array.from({ length: 5000 }, (_, op) => [
      `big::op${op}`,
      backends.map((_, column) => HOWS[(op + column) % 4]),
    ]);
    await webview.show([matrix("PyTorch", backends, Object.fromEntries(ops))]);
    const grid = webview.page.getByRole("grid");
    assert.equal(await grid.getAttribute("aria-rowcount"), "5001");

    await grid.evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
    await eventually(async () => assert.ok((await names()).includes("big::op2510")));
    assert.ok((await names()).length < 60);

    // The sticky head and first column must not lie over the active cell.
    const isInSight = () =>
      webview.page.locator(".active").evaluate((cell) => {
        const { left, top } = cell.getBoundingClientRect();
        return cell.contains(document.elementFromPoint(left + 3, top + 3));
      });
    await grid.focus();
    await press("Control+End");
    assert.equal(await active(), "big::op4999 on Backend19: raises");
    assert.ok(await isInSight());
    await press("PageUp", "PageUp", "Home", "ArrowRight");
    assert.match(await active(), /^big::op49[4-7]\d on Backend0/);
    assert.ok(await isInSight());

    await choose("Backend", "Backend17");
    assert.equal(await webview.page.locator(".active").textContent(), "Backend17");
    assert.ok(await isInSight());
    await choose("Backend", "");

    await webview.page.getByLabel("Filter ops").fill("op4321");
    assert.deepEqual(await names(), ["big::op4321"]);
  });
});
