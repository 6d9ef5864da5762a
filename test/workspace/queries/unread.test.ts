import assert from "node:assert/strict";
import { openFixture } from "../../support/fixture";

async function unreadIn(files) {
  const { workspace } = await openFixture(files);
  return workspace.unread().map(({ count, namespace }) => ({ count, namespace }));
}

suite("the list of what is unread", () => {
  test("a macro use counts for each registration that it makes", async () => {
    const text = `#define THREE(a, b, c) m.impl(name(a), f); m.impl(name(a), g); m.impl(name(a), h);
      TORCH_LIBRARY_IMPL(demo, CPU, m) { THREE(1, 2, 3) }`;
    assert.deepEqual(await unreadIn({ "ops.cpp": text }), [{ count: 3, namespace: "demo" }]);
  });

  test("a call that may both define and implement an op counts once", async () => {
    const text = "TORCH_LIBRARY(demo, m) { m.def(name(), &f); }";
    assert.deepEqual(await unreadIn({ "ops.cpp": text }), [{ count: 1, namespace: "demo" }]);
  });
});
