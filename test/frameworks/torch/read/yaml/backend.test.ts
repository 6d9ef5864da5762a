import assert from "node:assert/strict";
import { checkFindings } from "../../../../support/fixture";
import { readYaml } from "./support";

const HEADER = "backend: XLA\ncpp_namespace: demo\n";
const read = (lists, header = HEADER) => readYaml({ "ops.yaml": header + lists });

suite("a backend's YAML", () => {
  test("each list registers at its key", async () => {
    const { keys, unread } = await read(`
supported: [_copy_from_and_resize, _copy_from_and_resize, {func: is_pinned, op_api: true}]
full_codegen: [equal, is_pinned]
autograd: [einsum]
symint: [view]
ir_gen: [selu]
non_native:
  - func: cast(Tensor x) -> Tensor
`);
    assert.deepEqual(keys, {
      "aten::_copy_from_and_resize": "XLA",
      "aten::_copy_from_and_resize.out": "XLA",
      "aten::is_pinned": "XLA",
      "aten::equal": "XLA",
      "aten::einsum": "AutogradXLA",
    });
    assert.deepEqual(unread, []);
  });

  test("a functional op brings its own variants, and no other overload's", async () => {
    const { keys } = await read("supported: [add.Tensor, add.out, abs_, __lshift__.Scalar]");
    assert.deepEqual(keys, {
      "aten::add.Tensor": "XLA",
      "aten::add_.Tensor": "XLA",
      "aten::add.out": "XLA",
      "aten::abs_": "XLA",
      "aten::__lshift__.Scalar": "XLA",
      "aten::__lshift__.Scalar_out": "XLA",
      "aten::__ilshift__.Scalar": "XLA",
    });
  });

  test("an op that mutates more than self has variants too", async () => {
    const { keys } = await read("supported: [_amp_foreach_non_finite_check_and_unscale]");
    assert.equal(keys["aten::_amp_foreach_non_finite_check_and_unscale_"], "XLA");
  });

  test("with use_out_as_primary it brings none", async () => {
    assert.deepEqual((await read("use_out_as_primary: true\nsupported: [abs]")).keys, { "aten::abs": "XLA" });
  });

  test("a plug-in's file defines ops of its own, which its other lists may name", async () => {
    const lists = `
supported: [abs, pack]
custom:
  - func: pack(Tensor x) -> Tensor
  - func: blank(int[] size) -> Tensor
    dispatch:
      CompositeExplicitAutograd: blank
`;
    assert.deepEqual((await read(lists, "backend: NPU\ncpp_namespace: demo")).keys, {
      "aten::abs": "PrivateUse1",
      "npu::pack": "PrivateUse1",
      "npu::blank": "CompositeExplicitAutograd",
    });
  });

  test("other files with a backend are left alone, broken or not", async () => {
    const files = { "a.yml": "backend: nccl\nsupported: [abs]\n", "b.yaml": "backend: CPU\nsizes: [1,\n" };
    assert.deepEqual(await readYaml(files), { keys: {}, schemas: [], unread: [] });
  });

  test("a half-typed item costs only itself, with CRLF and a byte order mark too", async () => {
    const text = `\uFEFF${HEADER}supported:\n  - equal\n  - "ab\n  -\n  - is_pinned\n`.replaceAll("\n", "\r\n");
    const { keys, unread } = await readYaml({ "ops.yaml": text });
    assert.deepEqual(keys, { "aten::equal": "XLA", "aten::is_pinned": "XLA" });
    assert.equal(unread.length, 2);
  });

  test("an op that PyTorch lacks, and a variant that C++ registers again, are reported", () =>
    checkFindings(`
      //- ops.yaml
      backend: XLA
      cpp_namespace: demo
      supported:
        - abs
        - sigmoidd
      #   ^^^^^^^^ warning torch/undefined-op
      //- register.cpp
      TORCH_LIBRARY_IMPL(aten, XLA, m) {
        m.impl("abs_", abs_in_place);
      //^^^^^^^^^^^^^ warning torch/overridden-kernel
      }
    `));
});
