import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { openSnapshot } from "../../server/src/core/catalog";
import { torchCatalog } from "../../server/src/frameworks/torch/model/catalog";
import { toBackendDevice, toAtenDevice, TORCHSCRIPT_DEVICE } from "../../server/src/frameworks/torch/model/lazy-device";
import { packagedFile } from "../../server/src/workspace/files/paths";
import { takeSnapshot } from "../../server/src/workspace/catalogs/snapshot";
import { checkFindings, writeFixture } from "../support/fixture";
import { liveSuite, runPython, runPythonJson } from "./support";

const PLUGIN = `
import torch

lib = torch.library.Library("plugin", "DEF")
lib.define("twice(Tensor x) -> Tensor")
lib.impl("twice", lambda x: x * 2, "CPU")
backend = torch.library.Library("_", "IMPL")
backend.fallback(lambda op, *arguments: None, "XLA")
print("a plug-in may print what it likes")
`;

const sectionsOf = (file) => JSON.parse(readFileSync(file, "utf8")).sections;

liveSuite("torch", "a snapshot of a real PyTorch", (python) => {
  const searchPath = process.env.PYTHONPATH;
  let folder;
  suiteSetup(() => {
    folder = writeFixture({ "plugin.py": PLUGIN, "broken.py": 'raise ImportError("libfoo.so is missing")' });
    process.env.PYTHONPATH = folder;
  });
  suiteTeardown(() => {
    if (searchPath === undefined) delete process.env.PYTHONPATH;
    else process.env.PYTHONPATH = searchPath;
  });

  test("has its version and no path of the machine, and is the bundled catalog for that build", async () => {
    const out = path.join(folder, "plain.json");
    const version = runPython(python, "import torch; print(torch.__version__)").trim();
    assert.ok((await takeSnapshot({ python, out })).includes(`torch ${version}`));
    assert.doesNotMatch(readFileSync(out, "utf8"), /site-packages|\.cpp|\.py\b/);

    const recorded = sectionsOf(out).torch;
    const keys = openSnapshot(torchCatalog, recorded)
      .kernels("aten::add.Tensor")
      .map(({ key }) => key);
    assert.ok(keys.includes("CPU") && keys.includes("CUDA"));
    const bundled = sectionsOf(packagedFile("server/catalogs/torch.json")).torch;
    if (bundled.version === version && bundled.build === recorded.build) assert.deepEqual(recorded, bundled);
  });

  test("holds what an imported plug-in registers", async () => {
    const catalog = path.join(folder, "plugin.json");
    await takeSnapshot({ python, out: catalog, imports: ["plugin"] });
    await checkFindings(
      `
      //- ops.cpp
      TORCH_LIBRARY(plugin, m) {}
      //^^^^^^^^^^^^^^^^^^^^^^ error torch/duplicate-library
      TORCH_LIBRARY_IMPL(plugin, CPU, m) {
        m.impl("twice", twice_cpu);
      //^^^^^^^^^^^^^^^^^^^^^^^^^^ warning torch/overridden-kernel
      }
      TORCH_LIBRARY_IMPL(_, XLA, m) {
        m.fallback(torch::CppFunction::makeFallthrough());
      //^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/duplicate-fallback
      }`,
      { catalog },
    );
  });

  test("gives Python's reason when a plug-in fails", async () => {
    const out = path.join(folder, "broken.json");
    await assert.rejects(takeSnapshot({ python, out, imports: ["broken"] }), /ImportError: libfoo.so is missing$/);
  });
});

liveSuite("torch", "a real lazy backend", (python) => {
  test("names its type, and keeps a device's ordinal, as the model says", () => {
    const script = `
import json, torch, torch._lazy.ts_backend
torch._lazy.ts_backend.init()
indices = [torch.ones(1, device=device).device.index for device in ("lazy", "lazy:1")]
print(json.dumps([torch._C._lazy._get_default_device_type(), indices]))`;
    const devices = [{ type: "lazy" }, { type: "lazy", index: 1 }];
    const indices = devices.map((device) => toAtenDevice(toBackendDevice(device)).index);
    assert.deepEqual(runPythonJson(python, script), [TORCHSCRIPT_DEVICE.type.name, indices]);
  });
});
