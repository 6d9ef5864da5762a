import { checkFindings } from "../../../support/fixture";

suite("torch/missing-fake", () => {
  test("a call that the compiled function is sure to make, through modules and submodules", () =>
    checkFindings(`
      //- ops.py
      import torch
      @torch.library.custom_op("demo::f", mutates_args=())
      def f(x: torch.Tensor) -> torch.Tensor: return x + 1
      def wrapper(x):
          return f(x)
          #^^^^^^^^^ warning torch/missing-fake
      def sometimes(x):
          return f(x) if x.is_cuda else x
      def eager(x):
          return f(x)
      //- train.py
      import torch
      from ops import wrapper, sometimes, eager
      class Layer(torch.nn.Module):
          def forward(self, x):
              return wrapper(sometimes(x))
      class Net(torch.nn.Module):
          def __init__(self):
              self.layer = Layer()
          @torch.compiler.disable
          def outside(self, x):
              return eager(x)
          def forward(self, x):
              return self.layer(self.outside(x))
      model = Net().cuda()
      torch.compile(model)
      torch.compile(eager, disable=True)
    `));
});
