import assert from "node:assert/strict";
import { dispatcherCalls } from "../../../../server/src/frameworks/torch/read/python/dispatcher";
import { applyFix, openFixture } from "../../../support/fixture";

function registering(...lists: string[]) {
  const calls = lists.map((keys) => `d.register([${keys}])\n`).join("");
  return { "try.py": `from torch._python_dispatcher import PythonDispatcher\nd = PythonDispatcher()\n${calls}` };
}

suite("PythonDispatcher", () => {
  test("the hover has the table of all keys so far", async () => {
    const { registry, workspace } = await openFixture(
      registering('"CPU"', '"CPU", "CompositeImplicitAutograd"', '"XLA"'),
    );
    const last = registry
      .keys(dispatcherCalls)
      .flatMap((key) => registry.get(dispatcherCalls, key))
      .find(({ keys }) => keys[0].value === "XLA");
    assert.deepEqual(dispatcherCalls.describe(last, registry).sections[1].rows.slice(0, 3), [
      ["CPU", "fn_CPU", "[kernel]"],
      ["XLA", "fn_XLA", "[kernel]"],
      ["Lazy", "fn_CompositeImplicitAutograd", "[math kernel]"],
    ]);
    assert.deepEqual(workspace.findings(), []);
  });

  const refused = [
    ["overridden-kernel", '"CPU", "XLA", "CPU"', '"CPU", "XLA"'],
    ["composite-conflict", '"CompositeImplicitAutograd", "CompositeExplicitAutograd"', '"CompositeImplicitAutograd"'],
    ["unknown-dispatch-key", '"Math", "CPU"', '"CompositeImplicitAutograd", "CPU"'],
    ["unknown-dispatch-key", '"CUDA", "CPU"', '"CPU"'],
  ];
  for (const [code, keys, mended] of refused) {
    test(`[${keys}] is an error`, async () => {
      assert.equal((await openFixture(registering(keys))).workspace.findings()[0].severity, "error");
      assert.deepEqual(await applyFix(registering(keys), `torch/${code}`), registering(mended));
    });
  }
});
