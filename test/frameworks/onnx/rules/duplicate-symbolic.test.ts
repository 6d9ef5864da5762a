import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";
import { script } from "../support";

suite("onnx/duplicate-symbolic", () => {
  test("two functions share a layer and an opset", () =>
    checkFindings(
      script(`
      onnx_symbolic("demo::a", range(9, 14))(f)
      onnx_symbolic("demo::a", [12, 13])(h)
      #^^^ warning onnx/duplicate-symbolic
      register_custom_op_symbolic("demo::b", f, 9)
      register_custom_op_symbolic("demo::b", h, 9)
      #^^^ warning onnx/duplicate-symbolic
    `),
    ));

  test("unregistering in between, exclusive branches and a line that runs twice are fine", () =>
    checkFindings(
      script(`
      register_custom_op_symbolic("demo::a", f, 9)
      unregister_custom_op_symbolic("demo::a", 9)
      register_custom_op_symbolic("demo::a", h, 9)
      register_custom_op_symbolic("demo::d", f, 9)
      unregister_custom_op_symbolic("demo::d", chosen())
      register_custom_op_symbolic("demo::d", h, 9)
      if torch.cuda.is_available():
          register_custom_op_symbolic("demo::b", f, 9)
      else:
          register_custom_op_symbolic("demo::b", h, 9)
      def install():
          register_custom_op_symbolic("demo::c", f, 9)
          register_custom_op_symbolic("demo::c", h, 11)
      install()
      install()
    `),
    ));

  test("a base function over PyTorch's own moves to the public API", async () => {
    const changed = await applyFix(
      `
      //- patch.py
      from torch.onnx._internal.registration import onnx_symbolic

      @onnx_symbolic("aten::hardswish", 14)
      def swish(g, x):
          """Fused.
      Really."""
          return x

      # The rest.
      run()
      `,
      "onnx/duplicate-symbolic",
      /register_custom_op_symbolic/,
    );
    assert.equal(
      changed["patch.py"],
      `import torch
from torch.onnx._internal.registration import onnx_symbolic

def swish(g, x):
    """Fused.
Really."""
    return x


torch.onnx.register_custom_op_symbolic("aten::hardswish", swish, 14)


# The rest.
run()
`,
    );
  });

  test("follows the registry under another name", () =>
    checkFindings(`
    //- imported.py
    from torch.onnx._internal.registration import registry as table
    table.register("aten::relu", 9, relu)
    #^^^ warning onnx/duplicate-symbolic
    //- stored.py
    from torch.onnx._internal import registration
    table = registration.registry
    table.register("aten::tanh", 9, tanh)
    #^^^ warning onnx/duplicate-symbolic
    `));
});
