import assert from "node:assert/strict";
import { ProgressLine } from "../../server/src/cli/progress-line";
import { readWorkspace } from "../../server/src/workspace/open";
import { writeFixture } from "../support/fixture";

/** What a terminal's line holds after each of these counts, which are given with their times, and then after clearing. */
function linesAfter(...counts: [time: number, done: number][]) {
  let now;
  let written = "";
  const line = new ProgressLine(
    (text) => (written += text),
    () => now,
  );
  for (const [time, done] of counts) {
    now = time;
    line.show(done, 90);
  }
  line.clear();
  return written.split("\r\x1b[K").slice(1);
}

suite("progress on a terminal", () => {
  test("a short run shows none", () => assert.deepEqual(linesAfter([200, 10], [900, 90]), []));

  test("a long run redraws one line now and then, and leaves it empty", () =>
    assert.deepEqual(linesAfter([1100, 10], [1110, 20], [1300, 80], [1310, 90]), [
      "Reading 10 of 90 files…",
      "Reading 80 of 90 files…",
      "Read 90 files, working…",
      "",
    ]));

  test("reading counts up to all the files", async () => {
    const kernel = 'TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("f", f); }';
    const root = writeFixture({ "a.cpp": kernel, "b.cpp": kernel });
    const counts = [];
    await readWorkspace({ root, paths: ["."], log: assert.fail, onProgress: (...count) => counts.push(count) });
    assert.deepEqual(counts.at(-1), [2, 2]);
  });
});
