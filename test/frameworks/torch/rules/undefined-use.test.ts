import { checkFindings } from "../../../support/fixture";
import { checkFix, checkModule } from "../python-module";

suite("torch/undefined-op, for a use", () => {
  test("an op or overload that the namespace lacks", () =>
    checkModule(`
      lib.define("scale(Tensor x) -> Tensor")
      torch.ops.demo.shift(x)
      #^^^^^^^^^^^^^^^^^^^^^ error torch/undefined-op
      torch.ops.demo.scale.out(x)
      #^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/undefined-op
      torch.ops.aten.relu.Tensor(x)
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning torch/undefined-op
      torch.ops.elsewhere.shift(x), torch.ops.demo.scale.overloads(), torch.ops.aten.len(x)
    `));

  test("nothing where any file asks whether it exists", () =>
    checkFindings(`
      //- ops.py
      import torch
      torch.library.define("demo::scale", "(Tensor x) -> Tensor")
      torch.library.impl("demo::scale", "cpu", f)
      FAST = hasattr(torch.ops.demo, "fast")
      try:
          faster = torch.ops.demo.faster
      except AttributeError:
          faster = None
      //- use.py
      import torch
      def run(x):
          return torch.ops.demo.fast(x), torch.ops.demo.faster(x)
    `));

  test("nothing for a built-in op behind a test of its name or of the version", () =>
    checkModule(`
      aten = torch.ops.aten
      NEW = torch.__version__ >= "3"
      def run(x, fast):
          if "one" in dir(aten):
              aten.one(x)
          if "later" in aten.relu.overloads():
              aten.relu.later(x)
          if torch._C._dispatch_has_kernel("aten::two"):
              aten.two(x)
          if NEW:
              aten.three(x)
          y = aten.four(x) if TORCH_3_0 else x
          if fast:
              aten.five(x)
              #^^^^^^^^^^ warning torch/undefined-op
          aten.six(x if has_bias else y)
          #^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning torch/undefined-op
    `));

  test("only hints for _C in a file that also calls an outside extension, which may bring its own _C", () =>
    checkFindings(`
      //- ops.cpp
      TORCH_LIBRARY(_C, m) { m.def("quant(Tensor x, bool fast) -> Tensor", &quant); }
      //- cuda.py
      import torch
      def run(x):
          torch.ops._C.other(x)
          #^^^^^^^^^^^^^^^^^^ error torch/undefined-op
      //- xpu.py
      import torch
      def run(x):
          torch.ops._xpu_C.gemm(x)
          torch.ops._C.other(x)
          #^^^^^^^^^^^^^^^^^^ hint torch/undefined-op
          torch.ops._C.quant(x)
          #^^^^^^^^^^^^^^^^^^ hint torch/call-mismatch
    `));

  test("only a hint in a namespace that another package fills too", () =>
    checkModule(`
      torch.library.define("vllm::mine", "(Tensor x) -> Tensor")
      torch.ops.vllm.all_reduce(x)
      #^^^^^^^^^^^^^^^^^^^^^^^^^^ hint torch/undefined-op
      torch.library.define("big::mine", "(Tensor x) -> Tensor")
      torch.ops.big.one(x)
      #^^^^^^^^^^^^^^^^^^ hint torch/undefined-op
      torch.ops.big.two(x)
      #^^^^^^^^^^^^^^^^^^ hint torch/undefined-op
      torch.ops.big.three(x)
      #^^^^^^^^^^^^^^^^^^^^ hint torch/undefined-op
    `));

  test("the fix takes the nearest name", () =>
    checkFix(
      `
      lib.define("scale(Tensor x) -> Tensor")
      torch.ops.demo.scael(x)
    `,
      "torch/undefined-op",
      "torch.ops.demo.scale(x)",
    ));

  test("the fix takes the one overload that fits", () =>
    checkFix(
      `
      lib.define("scale(Tensor x) -> Tensor")
      lib.define("scale.by(Tensor x, int by) -> Tensor")
      torch.ops.demo.scale.Tensor(x, 2)
    `,
      "torch/undefined-op",
      "torch.ops.demo.scale.by(x, 2)",
    ));
});
