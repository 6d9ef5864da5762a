import assert from "node:assert/strict";
import { definitions } from "../../../../../server/src/frameworks/torch/model/facts";
import { openFixture } from "../../../../support/fixture";

const library = (op) => `TORCH_LIBRARY_EXPAND(TORCH_EXTENSION_NAME, m) { m.def("${op}(Tensor x) -> Tensor", f); }`;
const opsIn = async (files, options?) => (await openFixture(files, options)).registry.keys(definitions);

suite("TORCH_EXTENSION_NAME", () => {
  test("is the last part of the name in setup.py, for the extension that lists the file", async () => {
    const setup = 'CUDAExtension(name="pk._C", sources=["a.cpp"]), CppExtension("pk._cpu", ["b.cpp"])';
    const files = { "setup.py": setup, "a.cpp": library("a"), "b.cpp": library("b"), "c.cpp": library("c") };
    assert.deepEqual(await opsIn(files), ["TORCH_EXTENSION_NAME::c", "_C::a", "_cpu::b"]);
  });

  test("is what the user says, on the command line or for a target", async () => {
    const targets = { own: { files: ["b.cpp"], defines: { TORCH_EXTENSION_NAME: "own" } } };
    const files = {
      "setup.py": 'CppExtension("_C", found)',
      "a.cpp": library("a"),
      "b.cpp": library("b"),
      "oplens.json": JSON.stringify({ targets }),
    };
    assert.deepEqual(await opsIn(files, { defines: ["TORCH_EXTENSION_NAME=given"] }), ["given::a", "own::b"]);
  });

  test("is not shared by two packages", async () => {
    const files = { "one/build.toml": "", "one/a.cpp": library("a"), "two/build.toml": "", "two/a.cpp": library("a") };
    assert.deepEqual(await opsIn(files), ["TORCH_EXTENSION_NAME_one::a", "TORCH_EXTENSION_NAME_two::a"]);
  });

  test("follows its callers as they are edited, unless a library has their namespace", async () => {
    const { workspace, file } = await openFixture({ "a.cpp": library("a"), "use.py": "", "other.cpp": "" });
    const opsAfter = async (name, text) => {
      workspace.setText(file(name), text);
      await workspace.refresh();
      return workspace.registry.keys(definitions);
    };
    assert.deepEqual(await opsAfter("use.py", "torch.ops._C.a(x)"), ["_C::a"]);
    assert.deepEqual(await opsAfter("other.cpp", "TORCH_LIBRARY(_C, m) {}"), ["TORCH_EXTENSION_NAME::a"]);
  });

  test("two files that come to one name may be built in each other's place", async () => {
    const { workspace } = await openFixture({
      "setup.py": 'CppExtension("_C", found)',
      "cpu.cpp": library("a"),
      "gpu.cpp": library("a"),
    });
    assert.deepEqual(workspace.findings(), []);
  });
});
