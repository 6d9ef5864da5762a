import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { openSection, openSnapshot } from "../../../../server/src/core/catalog";
import { UserError } from "../../../../server/src/core/errors";
import { torch } from "../../../../server/src/frameworks/torch";
import { torchCatalog } from "../../../../server/src/frameworks/torch/model/catalog";
import { KEY_SPACE, PYTHON_KEYS } from "../../../../server/src/frameworks/torch/model/keys";
import { packagedFile } from "../../../../server/src/workspace/files/paths";
import { checkFindings, openFixture } from "../../../support/fixture";

/** Cut from a snapshot of PyTorch 2.7.0. Users keep such files, so this one is never recorded again. */
const FORMAT_1 = path.join(__dirname, "../../../recorded/torch_snapshot_format_1.json");

const sectionOf = (file) => JSON.parse(readFileSync(file, "utf8")).sections.torch;

suite("PyTorch's catalog", () => {
  const bundledFile = packagedFile("server/catalogs/torch.json");
  const bundled = openSection(torchCatalog, sectionOf(bundledFile));

  test("the bundled one has a snapshot's shape, and the keys that are built in", () => {
    const { keySpace, pythonKeys } = openSnapshot(torchCatalog, sectionOf(bundledFile)).traits;
    assert.deepEqual(keySpace, { ...KEY_SPACE, rows: KEY_SPACE.rows.filter((row) => row !== "Named") });
    assert.deepEqual(new Set([...pythonKeys, "Named"]), PYTHON_KEYS);
  });

  test("it names its release, and pins it only when asked to", () => {
    assert.deepEqual(bundled.release, {
      name: "torch-2.14",
      version: "2.14.1",
      isPinned: false,
      userVersion: undefined,
    });
    assert.ok(bundled.traits.mayAlsoDefine("aten::softmax.Dimname"));
    const pinned = openSection(torchCatalog, sectionOf(bundledFile), { userVersion: "2.14.0" });
    assert.ok(!pinned.traits.mayAlsoDefine("aten::softmax.Dimname") && pinned.traits.replacesKernels);
  });

  test("it holds no path of the machine that recorded it", () => {
    assert.doesNotMatch(readFileSync(bundledFile, "utf8"), /site-packages|\.cpp|\.py\b/);
  });

  test("CUDA's kernels come from native_functions.yaml, also through a structured delegate", () => {
    const cuda = bundled.kernels("aten::add.Tensor").find(({ key }) => key === "CUDA");
    assert.deepEqual([cuda.kernel, cuda.declared], ["ufunc_add_CUDA", true]);
  });

  test("a device outside the build is unknown, but for aten's declared ones", () => {
    assert.ok(bundled.knows("aten::add.Tensor", "SparseCUDA") && bundled.knows("quantized::add", "QuantizedCPU"));
    assert.ok(!bundled.knows("aten::add.Tensor", "XLA") && !bundled.knows("quantized::add", "QuantizedCUDA"));
  });

  test("it claims only the namespaces that have a defining library", () => {
    assert.deepEqual(["aten", "inductor", "demo"].map(bundled.claims), [true, false, false]);
  });

  test("the names of an object's own members are no ops", () => {
    assert.equal(bundled.definition("constructor"), undefined);
    assert.deepEqual(bundled.kernels("__proto__"), []);
  });

  test("a snapshot of format 1 opens, and brings its release's rules", async () => {
    const { registry } = await openFixture(
      { "ops.cpp": 'TORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor", f); }' },
      { catalog: FORMAT_1 },
    );
    const catalog = registry.catalog(torchCatalog);
    assert.deepEqual(catalog.release, { name: "torch-2.7", version: "2.7.0", isPinned: true, userVersion: "2.7.0" });
    assert.match(catalog.definition("aten::matmul").schema, /^aten::matmul\(Tensor self, Tensor other\)/);
    assert.ok(catalog.kernels("prims::abs").some((kernel) => kernel.fake && kernel.python));
    const [{ table }] = torch.dump(registry, () => ({ file: null, line: null }));
    assert.deepEqual([table.Functionalize, table.Named], ["math kernel", "backend fallback"]);
  });

  test("a malformed snapshot names the field", () => {
    const section = sectionOf(FORMAT_1);
    section.ops["aten::matmul"].kernels = ["CPU"];
    const namesField = (field) => (error) => error instanceof UserError && error.message.includes(`"${field}"`);
    assert.throws(() => openSnapshot(torchCatalog, section), namesField("sections.torch.ops.aten::matmul.kernels"));
    assert.throws(() => openSnapshot(torchCatalog, null), namesField("sections.torch"));
  });

  test("with a snapshot of 2.7, a second Python kernel or fake is an error", () =>
    checkFindings(
      `
    //- ops.py
    import torch
    lib = torch.library.Library("demo", "DEF")
    lib.define("f(Tensor x) -> Tensor")
    lib.impl("f", slow, "CPU")
    lib.impl("f", fast, "CPU")
    #^^^ error torch/overridden-kernel
    torch.library.register_fake("demo::f", rough)
    torch.library.register_fake("demo::f", exact)
    #^^^ error torch/duplicate-fake
    `,
      { catalog: FORMAT_1 },
    ));

  test("a snapshot decides whether the ops of named tensors exist", () =>
    checkFindings(
      `
    //- ops.cpp
    TORCH_LIBRARY_IMPL(aten, XLA, m) {
      m.impl("softmax.Dimname", by_name);
    //^^^ warning torch/undefined-op
    }
    `,
      { catalog: FORMAT_1 },
    ));
});
