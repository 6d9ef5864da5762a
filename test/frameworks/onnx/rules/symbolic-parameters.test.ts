import { checkFindings } from "../../../support/fixture";

suite("onnx/arity-mismatch, for a symbolic's parameters", () => {
  test("a symbolic gets every argument, defaults included", () =>
    checkFindings(`
      //- model.py
      import torch
      @torch.library.custom_op("demo::f", mutates_args=())
      def f(x: torch.Tensor, n: int = 1) -> torch.Tensor: return x + 1
      def short(g, x): ...
      #^^^^^^^^^^^^^^^^^^ error onnx/arity-mismatch
      def roomy(g, x, n=1, extra=None): ...
      torch.onnx.register_custom_op_symbolic("demo::f", short, 9)
      torch.onnx.register_custom_op_symbolic("demo::f", roomy, 13)
    `));

  test("a Function's symbolic gets the arguments of apply", () =>
    checkFindings(`
      //- model.py
      import torch
      class Called(torch.autograd.Function):
          @staticmethod
          def symbolic(g, x): ...
          #^^^^^^^^^^^^^^^^^^^^^ error onnx/arity-mismatch
          @staticmethod
          def forward(ctx, x, n=1): ...
      class Exported(torch.autograd.Function):
          @staticmethod
          def symbolic(g, x): ...
          #^^^^^^^^^^^^^^^^^^^^^ error onnx/arity-mismatch
          @staticmethod
          def forward(ctx, x, n): ...
      class Right(torch.autograd.Function):
          @staticmethod
          def symbolic(g, x): ...
          @staticmethod
          def forward(ctx, x, n=1): ...
      y = Called.apply(x, 2), Right.apply(x)
    `));

  const around = (body, marker = "") => `
      //- model.py
      import torch
      class F(torch.autograd.Function):
          @staticmethod
          def symbolic(g, x): ...
          ${marker}
          @staticmethod
          def forward(ctx, x, n): ...
      def run(self, x):
          ${body.replaceAll("\n", "\n          ")}
    `;

  for (const body of [
    "if torch.onnx.is_in_onnx_export():\n    y = x\nelse:\n    y = F.apply(x, 2)",
    "if not torch.onnx.is_in_onnx_export():\n    y = F.apply(x, 2)",
    "if torch.jit.is_tracing():\n    return x\nreturn F.apply(x, 2)",
    "return x if torch.onnx.is_in_onnx_export() else F.apply(x, 2)",
    "plain = torch.onnx.is_in_onnx_export()\nif not plain:\n    return F.apply(x, 2)",
    "if self.training:\n    return F.apply(x, 2)",
  ])
    test(`an export may not get to ${JSON.stringify(body)}`, () => checkFindings(around(body)));

  for (const body of [
    "if torch.onnx.is_in_onnx_export():\n    return F.apply(x, 2)",
    "if self.has_bias:\n    return F.apply(x, 2)",
  ]) {
    test(`an export gets to ${JSON.stringify(body)}`, () =>
      checkFindings(around(body, "#^^^^^^^^^^^^^^^^^^^^^ error onnx/arity-mismatch")));
  }
});
