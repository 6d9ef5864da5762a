// A revision that is taken as edits must give what a checkout of it gives.
import assert from "node:assert/strict";
import { availableParallelism } from "node:os";
import fc from "fast-check";
import { findRevision } from "../../../server/src/workspace/changes/revision";
import { readWorkspace } from "../../../server/src/workspace/open";
import { removeFile, writeFiles, writeFixture } from "../../support/fixture";
import { fuzzRuns } from "../../support/fuzz";
import { commit } from "../../support/repository";
import { everythingIn } from "../../support/same-answers";

const block = (body) => `TORCH_LIBRARY_FRAGMENT(demo, m) { ${body} }`;
const fake = (op, parameters) => `import torch\n@torch.library.register_fake(${op})\ndef fake(${parameters}): pass\n`;
const header = fc.constantFrom(
  `#define OPS ${block('m.def("f(Tensor x) -> Tensor");')}`,
  "#define OPS",
  '#include "b.h"',
);
const source = fc.constantFrom(
  '#include "a.h"\nOPS',
  block('m.impl("f", torch::kCPU, k);'),
  block('m.def("g(Tensor x, int n) -> Tensor");'),
);
const module = fc.constantFrom('OP = "demo::f"', 'OP = "demo::g"', `from .names import OP\n${fake("OP", "x")}`);
const tree = fc.record(
  {
    ...{ "a.h": header, "sub/a.h": header, "third_party/b.h": header, "sub/b.h": header },
    ...{ "x.cpp": source, "sub/x.cpp": source, "sub/deep/y.cpp": source, "tests/z.cpp": source },
    ...{ "pk/__init__.py": module, "pk/names.py": module, "pk/fakes.py": module },
    "CMakeLists.txt": fc.constantFrom("add_library(demo x.cpp)", "add_library(demo sub/x.cpp sub/deep/y.cpp)"),
  },
  { requiredKeys: [] },
);

/** Commits `before`, puts `after` in its place, and rewinds. */
async function assertRewinds(before, after, onRewind = () => {}) {
  const options = { root: writeFixture(before), paths: ["."], log: (message) => assert.fail(message) };
  commit(options.root);
  const expected = everythingIn(await readWorkspace(options));
  for (const name of Object.keys(before)) if (!(name in after)) removeFile(`${options.root}/${name}`);
  writeFiles(
    options.root,
    Object.fromEntries(Object.entries<string>(after).filter(([name, text]) => before[name] !== text)),
  );

  const workspace = await readWorkspace({ ...options, revision: findRevision("HEAD", options) });
  const [today, registry] = [everythingIn(workspace), workspace.frozenRegistry()];
  onRewind();
  const past = await workspace.rewind();
  assert.equal(past, workspace);
  assert.deepEqual(everythingIn(past), expected);
  assert.deepEqual(everythingIn({ frameworks: past.frameworks, registry, findings: () => [] }).facts, today.facts);
  return { today, expected };
}

suite("rewinding to a revision", () => {
  test("equals reading its checkout, and leaves a frozen registry as it was", () =>
    fc.assert(
      fc.asyncProperty(tree, tree, async (before, after) => void (await assertRewinds(before, after))),
      { numRuns: fuzzRuns(25) },
    ));

  test("outdates what the second thread read", async () => {
    const before = { "py/__init__.py": "", "py/names.py": 'SPACE = "demo"' };
    before["define.h"] = `#define DEFINE_OP(name) ${block('m.def(name "(Tensor x) -> Tensor");')}`;
    for (let number = 0; number < 800; number++) {
      before[`csrc/${number}.cpp`] = `#include "define.h"\nDEFINE_OP("op${number}")`;
      before[`py/m${number}.py`] = `from .names import SPACE\n${fake(`SPACE + "::op${number}"`, "x")}`;
    }
    const after = { ...before, "py/names.py": 'SPACE = "other"', "define.h": before["define.h"].replace("x)", "y)") };
    delete after["py/m799.py"];
    let [thread, answers] = [undefined, 0];
    const note = (worker) => (thread = worker);
    process.on("worker", note);
    const count = () => thread?.on("message", ({ outdated }) => (answers += outdated ? 1 : 0)).unref();
    const { today, expected } = await assertRewinds(before, after, count);
    process.off("worker", note);
    assert.equal(answers, availableParallelism() > 1 ? 1 : 0);
    assert.deepEqual([today.facts.length, expected.facts.length], [1599, 1600]);
  }).timeout(180_000);
});
