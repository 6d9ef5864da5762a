import assert from "node:assert/strict";
import { availableParallelism } from "node:os";
import { readWorkspace } from "../../../server/src/workspace/open";
import { openFixtureOnDisk } from "../../support/fixture";

suite("reading on two threads", () => {
  test("gives what one thread gives", async () => {
    const files = { "deep.cpp": `TORCH_LIBRARY(deep, m) {}${"(".repeat(300)}` };
    files["define.h"] = "#define DEFINE_OP(schema) TORCH_LIBRARY_FRAGMENT(demo, m) { m.def(schema); }";
    files["third_party/late.h"] = "#define LATE(schema) TORCH_LIBRARY_FRAGMENT(demo, m) { m.def(schema); }";
    files["z.cpp"] = '#include "third_party/late.h"\nLATE("demo::op400(Tensor x, int n) -> Tensor")';
    files["unity.cpp"] = '#include "z.cpp"\nTORCH_LIBRARY_FRAGMENT(unity, m) {}';
    for (let number = 0; number < 800; number++) {
      const op = `demo::op${number % 790}`;
      files[`csrc/${number}.cpp`] = `#include "define.h"\nDEFINE_OP("${op}(Tensor x, int n) -> Tensor")`;
      files[`csrc/${number}_plain.cpp`] = "int f();";
      const parameters = number % 100 === 0 ? "x" : "x, n";
      files[`py/m${number}.py`] =
        `import torch\n@torch.library.register_fake("${op}")\ndef fake(${parameters}): pass\n`;
    }
    const { root, workspace } = await openFixtureOnDisk(files);
    let sent = 0;
    const count = (worker) => worker.on("message", ({ outcomes = [] }) => (sent += outcomes.length));
    process.on("worker", count);
    const once = await readWorkspace({ root, paths: ["."], log: (message) => assert.fail(message) });
    process.off("worker", count);
    assert.equal(sent > 0, availableParallelism() > 1, "the second thread read some of the files");

    const codes = new Set(workspace.findings().map(({ code }) => code));
    assert.ok(
      ["torch/duplicate-definition", "torch/arity-mismatch", "workspace/limit"].every((code) => codes.has(code)),
    );
    assert.ok(once.findings().some(({ span }) => span.file.endsWith("/z.cpp")));
    assert.equal(JSON.stringify(once.findings()), JSON.stringify(workspace.findings()));
  });
});
