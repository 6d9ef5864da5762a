import { checkFindings } from "../../../support/fixture";

suite("torch/not-functionalizable", () => {
  test("an op that returns an alias, or mutates and returns a list, once it is compiled", () =>
    checkFindings(`
      //- ops.cpp
      TORCH_LIBRARY(demo, m) {
        m.def("view(Tensor(a) x) -> Tensor(a)", &f);
        m.def("listed(Tensor(a!) x) -> Tensor[]");
        //^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning torch/not-functionalizable
        m.def("tagged(Tensor(a!) x) -> Tensor(a!)", {at::Tag::inplace});
        m.def("eager(Tensor(a!) x) -> Tensor(a!)");
      }
      TORCH_LIBRARY_IMPL(demo, Meta, m) { m.impl("listed", f); m.impl("tagged", f); m.impl("eager", f); }
      //- use.py
      import torch
      ops = torch.ops.demo
      @torch.compile
      def step(x):
          ops.view(x), ops.listed(x), ops.tagged(x)
    `));

  test("a model that takes the place of its own name counts, and the eager backend does not", () =>
    checkFindings(`
      //- ops.cpp
      TORCH_LIBRARY(demo, m) {
        m.def("a(Tensor(a!) x) -> Tensor[]");
        //^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning torch/not-functionalizable
        m.def("b(Tensor(a!) x) -> Tensor[]");
      }
      TORCH_LIBRARY_IMPL(demo, Meta, m) { m.impl("a", f); m.impl("b", f); }
      //- use.py
      import torch
      class Net(torch.nn.Module):
          def forward(self, x):
              return torch.ops.demo.a(x)
      model = Net()
      model = torch.compile(model)
      @torch.compile(backend="eager")
      def step(x):
          return torch.ops.demo.b(x)
    `));
});
