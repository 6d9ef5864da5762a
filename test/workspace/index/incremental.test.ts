import assert from "node:assert/strict";
import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import fc from "fast-check";
import { definitions } from "../../../server/src/frameworks/torch/model/facts";
import { openFixture, openFolder, scratchFolder, writeFiles } from "../../support/fixture";
import { fuzzRuns } from "../../support/fuzz";

const block = (body) => `TORCH_LIBRARY_FRAGMENT(demo, m) { ${body} }`;
const HEADERS = [
  `#define OPS ${block('m.def("f(Tensor x) -> Tensor");')}`,
  `#pragma once\n#define OPS ${block('m.impl("f", torch::kCPU, k);')}\nat::Tensor k(int wrong);`,
  '#include "b.h"\n#define MORE OPS',
  block('m.def("g(Tensor x) -> Tensor");'),
  "#define GATE 1\nat::Tensor k(const at::Tensor& x);",
  "",
];
const SOURCES = [
  '#include "a.h"\nOPS',
  '#include "a.h"\nMORE',
  "#include <b.h>\nOPS",
  `#include "b.h"\n${block('m.impl("f", torch::kCPU, k);')}`,
  `#include "a.h"\n#if GATE\n${block('m.def("f(Tensor x) -> Tensor");')}\n#endif`,
  `#ifdef USE_CUDA\n${block('m.def("f(Tensor x) -> Tensor"); m.def("g(Tensor x) -> Tensor");')}\n#endif`,
  `${block('m.impl("ff", torch::kCPU, k);')} // oplens-ignore torch/undefined-op`,
  block('m.impl("ff", torch::kCPU, k);'),
  'TORCH_LIBRARY(demo, m) { m.def("f(Tensor x',
];
const PAST_A_LIMIT = "(".repeat(300) + block("");
const header = fc.constantFrom("a.h", "b.h", "sub/a.h", "inc/b.h");
const source = fc.constantFrom("x.cpp", "y.cpp", "sub/x.cpp", "tests/z.cpp");
const UNITY_BUILDS = ["", "OPS", block("")].map((own) => `#include "a.h"\n#include "sub/part.cpp"\n${own}`);
const file = fc.oneof(
  { weight: 3, arbitrary: fc.tuple(header, fc.constantFrom(...HEADERS)) },
  { weight: 3, arbitrary: fc.tuple(source, fc.constantFrom(...SOURCES, PAST_A_LIMIT)) },
  fc.tuple(fc.constant("sub/part.cpp"), fc.constantFrom(...SOURCES, PAST_A_LIMIT)),
  fc.tuple(fc.constantFrom("all.cpp", "both.cpp"), fc.constantFrom(...UNITY_BUILDS)),
);
const step = fc.oneof(
  { weight: 5, arbitrary: fc.record({ write: file }) },
  { weight: 3, arbitrary: fc.record({ type: file }) },
  {
    weight: 1,
    arbitrary: fc.record({
      write: fc.tuple(fc.constant(".gitignore"), fc.constantFrom("sub\n", "y.cpp\n", "*.h\n", "a.h\n", "")),
    }),
  },
  { weight: 1, arbitrary: fc.record({ remove: fc.oneof(header, source, fc.constant("sub")) }) },
  {
    weight: 1,
    arbitrary: fc.record({
      rename: fc.constantFrom(["sub", "moved"], ["moved", "sub"], ["a.h", "b.h"], ["x.cpp", "y.cpp"]),
    }),
  },
);

const isFolder = (path) => statSync(path, { throwIfNoEntry: false })?.isDirectory();
const comparable = (workspace) =>
  JSON.parse(JSON.stringify([workspace.findings(), workspace.unread(), workspace.registry.keys(definitions)]));

suite("the incremental index", () => {
  test("after any changes it equals a cold run", () =>
    fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 14 }), async (steps) => {
        const root = scratchFolder();
        const warm = await openFolder(root);
        const unsaved = new Map();
        for (const { write, type, remove, rename } of steps) {
          if (write) writeFiles(root, { [write[0]]: write[1] });
          if (remove) rmSync(`${root}/${remove}`, { recursive: true, force: true });
          if (rename && existsSync(`${root}/${rename[0]}`) && !isFolder(`${root}/${rename[1]}`))
            renameSync(`${root}/${rename[0]}`, `${root}/${rename[1]}`);
          if (type) unsaved.set(`${root}/${type[0]}`, type[1]);
          if (type) warm.setText(`${root}/${type[0]}`, type[1]);
          for (const name of [write?.[0], remove, ...(rename ?? [])].filter(Boolean))
            warm.changedOnDisk(`${root}/${name}`);
          await warm.refresh();

          const cold = await openFolder(root, {}, unsaved);
          assert.deepEqual(comparable(warm), comparable(cold));
        }
      }),
      { seed: 3, numRuns: fuzzRuns(40) },
    ));

  for (const [what, header, user] of [
    ["macro", `#define OPS ${block("")}`, "OPS"],
    ["header", block(""), ""],
  ]) {
    for (const order of [
      ["limit", "stop"],
      ["stop", "limit"],
    ]) {
      test(`a ${what} that stopped registering leads to no limit: ${order.join(", then ")}`, async () => {
        const { root, workspace, file } = await openFixture({
          "a.h": header,
          "part.cpp": "",
          "all.cpp": `#include "a.h"\n#include "part.cpp"\n${user}`,
        });
        for (const change of order) {
          const [name, text] = change === "limit" ? ["part.cpp", PAST_A_LIMIT] : ["a.h", ""];
          writeFiles(root, { [name]: text });
          workspace.changedOnDisk(file(name));
          await workspace.refresh();
          assert.deepEqual(comparable(workspace), comparable(await openFolder(root)));
        }
        assert.deepEqual(
          workspace.findings().map(({ code, span }) => [code, span.file]),
          [["workspace/limit", file("part.cpp")]],
        );
      });
    }
  }

  test("the order in which files are given changes no finding", async () => {
    const files = Object.fromEntries([...SOURCES, PAST_A_LIMIT].map((text, number) => [`s${number}.cpp`, text]));
    const { root, workspace } = await openFixture(
      { ...files, "a.h": HEADERS[0], "b.h": HEADERS[1] },
      { paths: Object.keys(files) },
    );
    assert.ok(workspace.findings().length > 2);
    assert.deepEqual(
      comparable(await openFolder(root, { paths: Object.keys(files).reverse() })),
      comparable(workspace),
    );
  });

  test("an edit leaves the findings of other ops as they were", async () => {
    const twice = (name) => block(`m.def("${name}(Tensor x) -> Tensor", f);`.repeat(2));
    const { workspace, file } = await openFixture({ "a.cpp": twice("a"), "b.cpp": twice("b") });
    const [a, b] = ["demo::a", "demo::b"].map((op) => workspace.findings().find((finding) => finding.op === op));
    workspace.setText(file("b.cpp"), `\n${twice("b")}`);
    await workspace.refresh();
    assert.deepEqual([workspace.findings().includes(a), workspace.findings().includes(b)], [true, false]);
  });

  test("a new op changes a suggestion that it fits, and leaves one that it does not", async () => {
    const kernel = 'REGISTER_KERNEL_BUILDER(Name("Wobbel").Device(DEVICE_CPU), WobbleOp);';
    const { workspace, file } = await openFixture({ "kernel.cc": kernel, "ops.cc": "" });
    const defining = async (name) => {
      workspace.setText(file("ops.cc"), `REGISTER_OP("${name}");`);
      await workspace.refresh();
      return workspace.findings().find(({ op }) => op === "Wobbel");
    };
    const first = await defining("Unrelated");
    assert.equal(await defining("Another"), first);
    assert.match((await defining("Wobble")).message, /Did you mean Wobble\b/);
    assert.match((await defining("Demo>Wobbel")).message, /Did you mean Demo>Wobbel/);
    assert.equal((await defining("Another")).message, first.message);
  });
});
