import assert from "node:assert/strict";
import { applyFix, checkFindings, openFixture } from "../../support/fixture";

const DEFINE = 'TORCH_LIBRARY_FRAGMENT(demo, m) { m.def("f(Tensor x) -> Tensor", f); }';
const summary = async (files, options?) => {
  const { workspace, root } = await openFixture(files, options);
  return workspace
    .findings()
    .filter(({ code }) => code === "torch/duplicate-definition")
    .map(({ span, severity }) => `${span.file.slice(root.length + 1)} ${severity}`);
};

suite("what is loaded together", () => {
  test("two main files conflict", async () => {
    assert.deepEqual(await summary({ "a.cpp": DEFINE, "b.cu": DEFINE }), ["b.cu error"]);
  });

  test("a test's conflict is a hint in the test, and two tests never meet", async () => {
    assert.deepEqual(await summary({ "z.cpp": DEFINE, "a_test.cpp": DEFINE }), ["a_test.cpp hint"]);
    assert.deepEqual(await summary({ "tests/a.cpp": DEFINE, "examples/b.cpp": DEFINE }), []);
  });

  test("a test folder that is checked directly has full severity", async () => {
    assert.deepEqual(await summary({ "tests/a.cpp": DEFINE, "tests/b.cpp": DEFINE }, { paths: ["tests"] }), [
      "tests/b.cpp error",
    ]);
  });

  test("tests in a list of files are still tests", async () => {
    const paths = ["tests/a.cpp", "tests/b.cpp"];
    assert.deepEqual(await summary(Object.fromEntries(paths.map((name) => [name, DEFINE])), { paths }), []);
  });

  test("an example's own fault keeps its severity", async () => {
    assert.deepEqual(await summary({ "examples/a.cpp": `${DEFINE}\n${DEFINE}` }), ["examples/a.cpp error"]);
  });

  test("so does its conflict with the catalog, which it surely loads with", async () => {
    const { workspace } = await openFixture({ "examples/a.cpp": "TORCH_LIBRARY(aten, m) {}" });
    assert.deepEqual(
      workspace.findings().map(({ severity }) => severity),
      ["error"],
    );
  });

  test("a conflict with a file that the build's list leaves out is a hint", async () => {
    const files = { "new.cpp": DEFINE, "old.cpp": DEFINE };
    const withList = (list) => summary({ ...files, "CMakeLists.txt": list });
    assert.deepEqual(await withList("add_library(ops new.cpp) # old.cpp"), ["old.cpp hint"]);
    assert.deepEqual(await withList("add_library(ops new.cpp old.cpp)"), ["old.cpp error"]);
    assert.deepEqual(await withList("file(GLOB more o*)\nadd_library(ops new.cpp ${more})"), ["old.cpp error"]);
  });

  test("a template yields no findings", async () => {
    assert.deepEqual(await summary({ "a.cpp": DEFINE, "b.cpp": `{% if x %}\n${DEFINE}\n{% endif %}` }), []);
  });

  test("configurations are never compared with each other", async () => {
    const files = { "a.cpp": `#ifdef USE_CUDA\n${DEFINE}\n#endif`, "b.cpp": `#if USE_ROCM\n${DEFINE}\n#endif` };
    assert.deepEqual(await summary(files), []);
  });

  test("a conflict in one configuration counts, and names it", async () => {
    const files = { "a.cpp": DEFINE, "b.cpp": `#ifdef USE_CUDA\n${DEFINE}\n#endif` };
    const { workspace } = await openFixture(files);
    assert.match(workspace.findings().find(({ severity }) => severity === "error").message, /Configuration: cuda/);
    assert.deepEqual(await summary(files, { configuration: "rocm" }), []);
  });

  test("a conflict that rests on an undecided macro is a hint until it is decided", async () => {
    const files = { "a.cpp": DEFINE, "b.cpp": `#ifndef GENERATED\n${DEFINE}\n#endif` };
    assert.deepEqual(await summary(files), ["b.cpp hint"]);
    assert.deepEqual(await summary(files, { undefines: ["GENERATED"] }), ["b.cpp error"]);
    assert.deepEqual(await summary(files, { defines: ["GENERATED"] }), []);
  });

  test("a branch that is off by assumption still defines its op, and one that -U turns off does not", async () => {
    const fixture = `
      //- ops.cpp
      TORCH_LIBRARY(demo, m) {
        m.def("plain(Tensor x) -> Tensor", plain);
      #ifdef WITH_FUSED
        m.def("fused(Tensor x) -> Tensor");
      #endif
      }
      TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("fused", fused); }`;
    await checkFindings(fixture);
    const { workspace } = await openFixture(fixture, { undefines: ["WITH_FUSED"] });
    assert.deepEqual(
      workspace.findings().map(({ code }) => code),
      ["torch/undefined-op"],
    );
  });

  test("a header's registration runs once for each main file that includes it", async () => {
    const include = '#include "ops.h"';
    const once = {
      "ops.h": DEFINE,
      "all.h": `${include}\nTORCH_LIBRARY(a, m) {}`,
      "a.cpp": include,
      "a_test.cpp": include,
    };
    assert.deepEqual(await summary(once), []);
    assert.deepEqual(await summary({ ...once, "z.cpp": DEFINE }), ["z.cpp error"]);
    const { workspace } = await openFixture({ ...once, "b.cpp": include });
    assert.match(
      workspace.findings().find(({ severity }) => severity === "error").message,
      /Both a.cpp and b.cpp include this file/,
    );
  });

  test("files of one name that share definitions get one warning, which declaring targets ends", async () => {
    const bindings = 'TORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor", f); m.def("g(Tensor x) -> Tensor", g); }';
    const files = { "bindings.cpp": bindings, "cpu/bindings.cpp": bindings };
    const { workspace } = await openFixture(files);
    assert.deepEqual(
      workspace.findings().map(({ code }) => code),
      ["workspace/separate-targets"],
    );
    const changed = await applyFix(files, "workspace/separate-targets");
    assert.deepEqual(Object.values(JSON.parse(changed["oplens.json"]).targets), [
      ["/bindings.cpp"],
      ["/cpu/bindings.cpp"],
    ]);
    assert.deepEqual((await openFixture({ ...files, ...changed })).workspace.findings(), []);
  });

  test("so does a Python stand-in for a C++ library, but not a module that only repeats its definitions", async () => {
    const schemas = ["f(Tensor x) -> Tensor", "g(Tensor x) -> Tensor"];
    const cpp = `TORCH_LIBRARY(demo, m) { ${schemas.map((schema) => `m.def("${schema}");`).join(" ")} }
      TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("f", f); m.impl("g", g); }`;
    const defining = `import torch\nlib = torch.library.Library("demo", "FRAGMENT")\n${schemas.map((schema) => `lib.define("${schema}")\n`).join("")}`;
    const codesOf = async (files) => (await openFixture(files)).workspace.findings().map(({ code }) => code);
    assert.deepEqual(await codesOf({ "ops.cpp": cpp, "ops.py": defining }), [
      "torch/duplicate-definition",
      "torch/duplicate-definition",
    ]);
    const files = { "ops.cpp": cpp, "ops.py": `${defining}lib.impl("f", lambda x: x + 1, "CPU")\n` };
    assert.deepEqual(await codesOf(files), ["workspace/separate-targets"]);
    assert.deepEqual(await codesOf({ ...files, ...(await applyFix(files, "workspace/separate-targets")) }), []);
  });

  test("so do two files that share a dozen, together with what stands beside one of them", async () => {
    const defining = (names) =>
      `TORCH_LIBRARY_FRAGMENT(demo, m) { ${names.map((name) => `m.def("${name}(Tensor x) -> Tensor", f);`).join(" ")} }`;
    const codesOf = async (files) => (await openFixture(files)).workspace.findings().map(({ code }) => code);
    const filesWith = (names) => ({
      "lazy/kernels.cpp": defining([...names, "extra"]),
      "eager/register.cpp": defining(names),
      "eager/ops/extra.cpp": defining(["extra"]),
    });
    assert.ok(!(await codesOf(filesWith([..."abcdefghijk"]))).includes("workspace/separate-targets"));
    const files = filesWith([..."abcdefghijkl"]);
    assert.deepEqual(await codesOf(files), ["workspace/separate-targets"]);
    assert.deepEqual(await codesOf({ ...files, ...(await applyFix(files, "workspace/separate-targets")) }), []);
  });

  test("a header's conflict with itself is a hint where the build lists only one of its includers", async () => {
    const severitiesWith = async (listed) => {
      const { workspace } = await openFixture({
        "CMakeLists.txt": `add_library(demo ${listed})`,
        "src/ops.h": "#pragma once\nTORCH_LIBRARY(demo, m) {}",
        "src/plain.cpp": '#include "ops.h"',
        "src/stable.cpp": '#include "ops.h"',
      });
      return workspace.findings().map(({ severity }) => severity);
    };
    assert.deepEqual(await severitiesWith("src/stable.cpp"), ["hint"]);
    assert.deepEqual(await severitiesWith("src/stable.cpp)\ninclude(more.cmake"), ["error"]);
    assert.deepEqual(await severitiesWith("other/stable.cpp"), ["error"]);
    assert.deepEqual(await severitiesWith("src/plain.cpp src/stable.cpp"), ["error"]);
  });
});
