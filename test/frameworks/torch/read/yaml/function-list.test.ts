import assert from "node:assert/strict";
import { openFixture } from "../../../../support/fixture";

async function unreadIn(text: string) {
  const { workspace } = await openFixture({ "ops.yaml": text });
  return workspace.unread().map(({ namespace = "any", count }) => `${count} in ${namespace}`);
}

suite("a list of func entries with no dispatch key", () => {
  test("is counted as unread, in any layout", async () => {
    assert.deepEqual(await unreadIn("aten:\n  - func: cat\n  - func: cat.out\nvision:\n  - func: nms\n"), ["3 in any"]);
    assert.deepEqual(await unreadIn("- func: demo::f(Tensor x) -> Tensor\n- func: demo::g.out\n"), ["2 in demo"]);
  });

  test("is not taken for one where nothing speaks of tensors", async () => {
    assert.deepEqual(await unreadIn('tasks:\n  - func: "fetch source"\n  - func: compile\n'), []);
  });
});
