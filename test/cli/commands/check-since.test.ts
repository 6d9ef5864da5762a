import assert from "node:assert/strict";
import { commandIn } from "../../support/command";
import { removeFile, writeFiles } from "../../support/fixture";
import { commit } from "../../support/repository";

const DEFINITION = 'TORCH_LIBRARY(demo, m) { m.def("scale(Tensor x) -> Tensor"); }\n';
const kernel = (op, name = "f") => `TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("${op}", ${name}); }\n`;
const OLD = { "ops.cpp": DEFINITION + kernel("scale"), "csrc/old.cpp": kernel("gone") };

/** Commits `before`, and then writes `edits`, where null deletes a file. */
function edited(before, edits) {
  const oplens = commandIn(before);
  commit(oplens.root);
  for (const [name, text] of Object.entries<string>(edits)) {
    if (text === null) removeFile(`${oplens.root}/${name}`);
    else writeFiles(oplens.root, { [name]: text });
  }
  return oplens;
}

function newIn(oplens, ...args) {
  const { findings } = JSON.parse(oplens("check", "--since", "HEAD", "--format", "json", ...args).stdout);
  return findings.map(({ code, file, line }) => `${file}:${line} ${code}`);
}

suite("check --since", () => {
  test("an old finding is counted and does not fail", () => {
    const { status, stdout } = edited(OLD, {})("check", "--since", "main");
    assert.equal(status, 0);
    assert.match(stdout, /^No findings\.\nLeft out 1 finding that main has too\.\n/);
  });

  test("a new one fails, and is shown with today's line", () => {
    const oplens = edited(OLD, { "csrc/old.cpp": `\n${kernel("scael")}${kernel("gone")}` });
    const { status, stdout } = oplens("check", "--since", "HEAD");
    assert.equal(status, 1);
    assert.match(stdout, /^csrc\/old\.cpp:2:\d+: error: .*\n +2 \| .*"scael"/);
    assert.doesNotMatch(stdout, /gone/);
  });

  for (const [title, edits] of [
    ["moves down its file", { "csrc/old.cpp": `// A remark.\n\n${kernel("gone")}` }],
    ["moves with its file", { "csrc/old.cpp": null, "src/new name.cpp": kernel("gone") }],
    ["is formatted anew", { "csrc/old.cpp": `\uFEFF${kernel("gone").replace(", f", ",\r\n    f")}` }],
    ["has its kernel renamed", { "csrc/old.cpp": kernel("gone", "better_name") }],
    ["gains a suggestion", { "ops.cpp": OLD["ops.cpp"].replace("m.def", 'm.def("gones() -> ()", g); m.def') }],
  ] as const)
    test(`a finding is not new where it ${title}`, () => assert.deepEqual(newIn(edited(OLD, edits)), []));

  test("a conflict is not new where a renamed file swaps its parties", () => {
    const before = { "ops.cpp": DEFINITION, "a.cpp": kernel("scale", "slow"), "b.cpp": kernel("scale", "fast") };
    assert.deepEqual(newIn(edited(before, { "a.cpp": null, "z.cpp": before["a.cpp"] })), []);
  });

  test("a copy of an old fault is new, and the copy is the one shown", () => {
    const typo = 'TORCH_LIBRARY_FRAGMENT(demo, m) { m.def("f(Tensr x) -> ()"); }\n';
    assert.deepEqual(newIn(edited({ "b.cpp": typo }, { "a.cpp": typo })), [
      "a.cpp:1 torch/invalid-schema",
      "b.cpp:1 torch/duplicate-definition",
    ]);
  });

  test("mending one fault does not excuse another", () => {
    assert.deepEqual(newIn(edited(OLD, { "csrc/old.cpp": kernel("other") })), ["csrc/old.cpp:1 torch/undefined-op"]);
  });

  test("a finding in an untouched file is new where its cause is, in a sub-folder too", () => {
    const oplens = edited(
      { "ops.cpp": DEFINITION, "csrc/k.cpp": kernel("scale") },
      { "ops.cpp": "TORCH_LIBRARY(demo, m) {}" },
    );
    for (const args of [[], ["csrc"], ["--exhaustive"]])
      assert.deepEqual(newIn(oplens, ...args), ["csrc/k.cpp:1 torch/undefined-op"]);
  });

  test("a test's hint does not excuse the same fault in the product", () => {
    const before = { "ops.cpp": OLD["ops.cpp"], "test/k.cpp": kernel("gone") };
    const oplens = edited(before, { "test/k.cpp": null, "k.cpp": kernel("gone") });
    assert.deepEqual(newIn(oplens), ["k.cpp:1 torch/undefined-op"]);
  });

  test("an unknown revision fails even where there is no finding", () => {
    const { status, stdout } = edited({ "ops.cpp": OLD["ops.cpp"] }, {})("check", "--since", "mian");
    assert.deepEqual([status, stdout], [2, ""]);
  });
});
