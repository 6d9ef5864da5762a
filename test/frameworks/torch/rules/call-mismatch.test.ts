import { checkFindings } from "../../../support/fixture";
import { checkFix, checkModule } from "../python-module";

suite("torch/call-mismatch", () => {
  test("each way in which a call misses its schema", () =>
    checkModule(`
      lib.define("f(Tensor x, int n, *, bool exact=False) -> Tensor")
      f = torch.ops.demo.f
      f(x)
      #^^ error torch/call-mismatch
      f(x, 1, True)
      #^^^^^^^^^^^ error torch/call-mismatch
      f(x, 1, n=2)
      #^^^^^^^^^^ error torch/call-mismatch
      f(x, 1, exakt=True)
      #^^^^^^^^^^^^^^^^^ error torch/call-mismatch
      f(x, 1.5)
      #^^^^^^^ error torch/call-mismatch
      f(None, n=True, exact=None)
      f(*args)
      f(x, **options)
      f(*args, exakt=True)
      #^^^^^^^^^^^^^^^^^^ error torch/call-mismatch
    `));

  test("PyTorch's own ops, with TorchScript's overloads and numbers for tensors", () =>
    checkModule(`
      torch.ops.aten.relu(x, 1)
      #^^^^^^^^^^^^^^^^^^^^^^^ error torch/call-mismatch
      torch.ops.aten.add.Tensor(x, x, 2)
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/call-mismatch
      torch.ops.aten.add(1, 2), torch.ops.aten.add.int(1, 2), torch.ops.aten.mul.Tensor(x, 2)
      torch.ops.aten.sum.dim_IntList(x, 0)
    `));

  test("a custom_op object, unless a decorator stands around it", () =>
    checkModule(`
      @torch.library.custom_op("demo::f", mutates_args=())
      def f(x: Tensor) -> Tensor: return x + 1
      @with_defaults
      @torch.library.custom_op("demo::g", mutates_args=())
      def g(x: Tensor) -> Tensor: return x + 1
      f()
      #^ error torch/call-mismatch
      g()
    `));

  test("nothing for a call that is expected to fail, is meant for another release, or of an op that is replaced", () =>
    checkModule(`
      lib.define("f(Tensor x) -> Tensor")
      lib.define("g(Tensor x) -> Tensor")
      with pytest.raises(RuntimeError):
          torch.ops.demo.f()
      if torch.__version__ > "3":
          torch.ops.aten.relu(x, 1)
      torch.ops.demo.g = patched
      torch.ops.demo.g()
    `));

  test("the fix mends a keyword", () =>
    checkFix(
      `
      lib.define("f(Tensor x, *, bool exact=False) -> Tensor")
      torch.ops.demo.f(x, exakt=True)
    `,
      "torch/call-mismatch",
      "f(x, exact=True)",
    ));

  test("a module that wraps the installed package of its own name is not taken for that package", () =>
    checkFindings(`
      //- engine/__init__.py
      //- engine/fastlib.py
      import torch
      @torch.library.custom_op("engine::gemm", mutates_args=())
      def gemm(a: torch.Tensor) -> torch.Tensor:
          from fastlib import gemm as theirs
          return theirs(a, None)
      //- engine/layer.py
      import fastlib
      from .fastlib import gemm
      def run(a):
          fastlib.gemm(a, None)
          gemm(a, None)
          #^^^^^^^^^^^ error torch/call-mismatch
    `));
});
