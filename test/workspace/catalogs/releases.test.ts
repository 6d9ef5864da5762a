import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { FRAMEWORKS } from "../../../server/src/frameworks";
import { kernels } from "../../../server/src/frameworks/tensorflow/model/facts";
import { definitions } from "../../../server/src/frameworks/torch/model/facts";
import { readBundled } from "../../../server/src/workspace/catalogs/catalog-file";
import { BUNDLED_RELEASES } from "../../../server/src/workspace/catalogs/releases";
import { packagedFile } from "../../../server/src/workspace/files/paths";
import { pythonModule } from "../../frameworks/torch/python-module";
import { openFixture, writeFixture } from "../../support/fixture";

/** Each error and warning, with the releases that it names. */
async function faults(fixture, ...releases) {
  const lists = [false, true].map(async (exhaustive) => {
    const { workspace } = await openFixture(fixture, { releases, exhaustive });
    return workspace
      .findings()
      .filter(({ severity }) => severity === "error" || severity === "warning")
      .map(({ severity, code, releases = [] }) => [severity, code, ...releases].join(" "))
      .sort();
  });
  const [fast, plain] = await Promise.all(lists);
  assert.deepEqual(fast, plain);
  return fast;
}

async function definedOps(fixture, ...releases) {
  const { registry } = await openFixture(fixture, { releases });
  return registry.keys(definitions).filter((op) => registry.get(definitions, op).length > 0);
}

const TWICE = `
  //- twice.cc
  REGISTER_OP("Twice").Attr("T: type").Input("x: T").SetShapeFn(f);
  #define REG(T) REGISTER_KERNEL_BUILDER(Name("Twice").Device(DEVICE_CPU).TypeConstraint<T>("T"), TwiceOp<T>);
`;

suite("bundled releases", () => {
  for (const release of BUNDLED_RELEASES) {
    test(`${release.name} has each of its sections, in the right shape`, () => {
      for (const { catalog } of FRAMEWORKS.filter(({ catalog, family }) => catalog && family === release.framework)) {
        const { version } = catalog.shape().parse(readBundled(catalog.name, release));
        assert.ok(version.startsWith(release.version), version);
      }
    });
  }

  test("a second Python kernel or fake raises up to 2.12, and replaces the first from 2.13", async () => {
    const twice = (line) => pythonModule(`lib.define("f(Tensor x) -> Tensor")\n${line}\n${line}`);
    const registrations = {
      "torch/overridden-kernel": 'lib.impl("f", lambda x: x + 1, "CPU")',
      "torch/duplicate-fake": 'torch.library.register_fake("demo::f", lambda x: x + 1)',
    };
    for (const [code, line] of Object.entries(registrations)) {
      assert.deepEqual(await faults(twice(line), "torch-2.8", "torch-2.12", "torch-2.13"), [
        `error ${code} torch-2.8 torch-2.12`,
        `warning ${code} torch-2.13`,
      ]);
    }
  });

  test("a finding that holds in every release names none", async () => {
    const fixture = pythonModule('lib.define("f(Tensor x) -> Tensor")\nlib.define("f(Tensor x) -> Tensor")');
    assert.deepEqual(await faults(fixture, "torch-2.7", "torch-2.14"), ["error torch/duplicate-definition"]);
  });

  test("a release refuses the dtypes and functions that came after it", async () => {
    const dtype = pythonModule('lib.define("f(Tensor x, ScalarType kind=bcomplex32) -> Tensor")');
    assert.deepEqual(await faults(dtype), []);
    assert.deepEqual(await faults(dtype, "torch-2.13", "torch-2.14"), ["error torch/invalid-schema torch-2.13"]);
    const call = pythonModule(
      'lib.define("f(Tensor x) -> Tensor")\ntorch.library.register_autocast("demo::f", "cpu", torch.half)',
    );
    assert.deepEqual(await faults(call, "torch-2.6", "torch-2.7"), ["error torch/refused-call torch-2.6"]);
  });

  test("a kernel that does not fit a built-in schema is an error once the release is known", async () => {
    const fixture = `
      //- ops.cpp
      at::Tensor all_reduce(const at::Tensor& self, std::string op, std::string group) { return self; }
      TORCH_LIBRARY_IMPL(_c10d_functional, XLA, m) { m.impl("all_reduce", all_reduce); }`;
    assert.deepEqual(await faults(fixture), []);
    assert.deepEqual(await faults(fixture, "torch-2.7", "torch-2.14"), ["error torch/signature-mismatch torch-2.14"]);
  });

  test("a release decides the version macros, through a header too", async () => {
    const fixture = `
      //- compat.h
      #define IS_RECENT (TORCH_VERSION_MAJOR > 2 || TORCH_VERSION_MINOR >= 8)
      //- ops.cpp
      #include "compat.h"
      TORCH_LIBRARY(demo, m) {
        m.def("f(Tensor x) -> Tensor");
      #if IS_RECENT
        m.def("recent(Tensor x) -> Tensor");
      #else
        m.def("f(Tensor x) -> Tensor");
      #endif
      }`;
    assert.deepEqual(await definedOps(fixture, "torch-2.7"), ["demo::f"]);
    assert.deepEqual(await definedOps(fixture, "torch-2.8"), ["demo::f", "demo::recent"]);
    assert.deepEqual(await faults(fixture, "torch-2.7", "torch-2.8"), ["error torch/duplicate-definition torch-2.7"]);
  });

  for (const condition of [
    'torch.__version__ >= "2.10"',
    "torch.__version__ >= (2, 10)",
    'version.parse(torch.__version__) >= version.parse("2.10.0")',
    'version.parse(torch.__version__.split("+")[0]).minor >= 10',
    'tuple(map(int, torch.__version__.split(".")[:2])) >= (2, 10)',
  ]) {
    test(`a release decides ${condition}`, async () => {
      const fixture = pythonModule(`
        from packaging import version
        if ${condition}:
            lib.define("recent(Tensor x) -> Tensor")
        else:
            lib.define("early(Tensor x) -> Tensor")`);
      assert.deepEqual(await definedOps(fixture, "torch-2.9"), ["demo::early"]);
      assert.deepEqual(await definedOps(fixture, "torch-2.10"), ["demo::recent"]);
      assert.deepEqual(await definedOps(fixture), ["demo::early", "demo::recent"]);
    });
  }

  test("TF_CALL_GPU_NUMBER_TYPES has bfloat16 only in later releases", async () => {
    const fixture = `${TWICE}  TF_CALL_GPU_NUMBER_TYPES(REG);\n  TF_CALL_bfloat16(REG);`;
    assert.deepEqual(await faults(fixture, "tensorflow-2.6", "tensorflow-2.19"), [
      "error tf/duplicate-kernel tensorflow-2.19",
    ]);
  });

  test("TF_CALL_int64 spells its type as the release does, also under a snapshot that has only its version", async () => {
    const classIn = async (options) =>
      (await openFixture(`${TWICE}  TF_CALL_int64(REG);`, options)).registry.get(kernels, "Twice")[0].className;
    const { version, devices, ops } = JSON.parse(readFileSync(packagedFile("server/catalogs/tensorflow.json"), "utf8"))
      .sections.tensorflow;
    const snapshotOf = (version) => {
      const sections = { tensorflow: { version, devices, ops: { NoOp: ops.NoOp } } };
      return { catalog: `${writeFixture({ "c.json": JSON.stringify({ format: 1, sections }) })}/c.json` };
    };
    for (const options of [{ releases: ["tensorflow-2.6"] }, snapshotOf("2.6.0")])
      assert.equal(await classIn(options), "TwiceOp<::tensorflow::int64>");
    for (const options of [{}, snapshotOf(version)]) assert.equal(await classIn(options), "TwiceOp<::int64_t>");
  });
});
