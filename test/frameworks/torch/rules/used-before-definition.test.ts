import { checkFindings } from "../../../support/fixture";
import { checkModule } from "../python-module";

suite("torch/used-before-definition", () => {
  test("in one module, where impl may come first", () =>
    checkModule(`
      torch.library.impl("demo::f", "cpu", kernel)
      torch.library.register_fake("demo::f", fake)
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/used-before-definition
      torch.library.register_vmap("demo::f", rule)
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/used-before-definition
      def later():
          torch.library.register_autograd("demo::f", backward)
      lib.define("f(Tensor x) -> Tensor")
    `));

  test("a package that imports its fakes before its definitions", () =>
    checkFindings(`
      //- pk/__init__.py
      from . import fakes
      from . import ops
      //- pk/ops.py
      import torch
      torch.library.define("demo::f", "(Tensor x) -> Tensor")
      torch.library.impl("demo::f", "cpu", kernel)
      //- pk/fakes.py
      import torch
      torch.library.register_fake("demo::f", fake)
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/used-before-definition
    `));

  test("a package that imports its fakes before its compiled module", () =>
    checkFindings(`
      //- pk/__init__.py
      from . import fakes
      from . import _C
      //- pk/fakes.py
      import torch
      torch.library.register_fake("demo::f", fake)
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/used-before-definition
      //- ops.cpp
      TORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor"); m.impl("f", c10::kCPU, f); }
    `));

  test("nothing where an earlier import may have loaded the library", () =>
    checkFindings(`
      //- pk/__init__.py
      from . import util
      from . import fakes
      from . import _C
      //- pk/util.py
      import some_loader
      //- pk/fakes.py
      import torch
      torch.library.register_fake("demo::f", fake)
      //- ops.cpp
      TORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor"); m.impl("f", c10::kCPU, f); }
    `));
});
