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
});
