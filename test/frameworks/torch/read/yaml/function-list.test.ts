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

  test("casts no doubt on an op of another name", async () => {
    const { workspace } = await openFixture({
      "ops.yaml": "- func: listed(Tensor a) -> Tensor\n",
      "ops.cpp": 'TORCH_LIBRARY(demo, m) { m.def("shift(Tensor x) -> Tensor", f); }',
      "use.py": "import torch\ntorch.ops.demo.listed(x)\ntorch.ops.demo.missing(x)\n",
    });
    const errors = workspace.findings().filter(({ severity }) => severity === "error");
    assert.deepEqual(
      errors.map(({ op }) => op),
      ["demo::missing"],
    );
  });

  test("is not taken for one where nothing speaks of tensors", async () => {
    assert.deepEqual(await unreadIn('tasks:\n  - func: "fetch source"\n  - func: compile\n'), []);
  });
});

suite("a schema in YAML of the project's own layout", () => {
  test("may define that op, and no other", async () => {
    const { workspace } = await openFixture({
      "ops.yaml": '# was: demo::old(Tensor x) -> Tensor\nscale:\n  schema: "demo::scale(Tensor x) -> Tensor"\n',
      "ops.cpp": 'TORCH_LIBRARY(demo, m) { m.def("shift(Tensor x) -> Tensor", f); }',
      "use.py": "import torch\ntorch.ops.demo.scale(x)\ntorch.ops.demo.old(x)\n",
    });
    assert.equal(workspace.unread().length, 1);
    const errors = workspace.findings().filter(({ severity }) => severity === "error");
    assert.deepEqual(
      errors.map(({ op }) => op),
      ["demo::old"],
    );
  });
});
