import assert from "node:assert/strict";
import { nowhere } from "../../../../server/src/core/framework";
import { dump } from "../../../../server/src/frameworks/torch/dispatch/dump";
import { openFixture } from "../../../support/fixture";

async function dumpOf(fixture) {
  const { registry } = await openFixture(fixture, { configuration: "default" });
  return dump(registry, ({ scope }) => ({ file: scope.role === "catalog" ? null : "file", line: null }));
}

const states = ({ registrations }) => registrations.map(({ key, kernel, active }) => `${key} ${kernel} ${active}`);

suite("the dump of PyTorch ops", () => {
  test("the newest kernel of a key is the active one", async () => {
    const [op, ...others] = await dumpOf(`
      //- ops.cpp
      TORCH_LIBRARY(demo, m) { m.def("f(Tensor x)->Tensor", any); }
      TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("f", slow); m.impl("f", fast); }
      #ifdef USE_XPU
      TORCH_LIBRARY_IMPL(demo, XPU, m) { m.impl("g", g); }
      #endif`);
    assert.deepEqual([op.op, op.schema, others], ["demo::f", "demo::f(Tensor x) -> Tensor", []]);
    assert.deepEqual(states(op), ["CompositeImplicitAutograd any true", "CPU slow false", "CPU fast true"]);
    assert.deepEqual(
      [op.table.CPU, op.table.Undefined, op.table.AutogradCPU],
      ["kernel", "math kernel", "backend fallback"],
    );
  });

  test("a built-in op lists the catalog's kernels, and an undefined one has no schema", async () => {
    const [relu, nms] = await dumpOf(`
      //- ops.cpp
      TORCH_LIBRARY_IMPL(aten, CPU, m) { m.impl("relu", mine); }
      TORCH_LIBRARY_IMPL(vision, CPU, m) { m.impl("nms", nms); }`);
    const cpu = relu.registrations.filter(({ key }) => key === "CPU");
    assert.deepEqual(
      cpu.map(({ active, file }) => [active, file]),
      [
        [false, null],
        [true, "file"],
      ],
    );
    assert.equal(nms.schema, null);
  });

  test("two tests do not override each other or the product", async () => {
    const kernel = (name) => `TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("f", ${name}); }`;
    const [op] = await dumpOf({ "ops.cpp": kernel("real"), "tests/a.cpp": kernel("a"), "tests/b.cpp": kernel("b") });
    assert.deepEqual(states(op), ["CPU real true", "CPU a true", "CPU b true"]);
  });

  test("a fallback in the files fills its row of every op", async () => {
    const [op] = await dumpOf(`
      //- ops.cpp
      TORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor"); }
      TORCH_LIBRARY_IMPL(_, XLA, m) { m.fallback(torch::CppFunction::makeFromBoxedFunction<&on_cpu>()); }`);
    assert.equal(op.table.XLA, "backend fallback");
  });

  test("without places, tables differ only where the registrations do", async () => {
    const tablesOf = async (files) => dump((await openFixture(files)).registry, nowhere);
    const source = (key) => `TORCH_LIBRARY_IMPL(aten, ${key}, m) { m.impl("relu", relu); }`;
    const before = await tablesOf({ "a.cpp": source("XLA") });
    assert.deepEqual(await tablesOf({ "moved/b.cpp": `\n\n${source("XLA")}` }), before);
    assert.notDeepEqual(await tablesOf({ "a.cpp": source("HPU") }), before);
  });
});
