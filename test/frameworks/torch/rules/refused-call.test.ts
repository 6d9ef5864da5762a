import { checkFix, checkModule } from "../python-module";

suite("torch/refused-call", () => {
  test("arguments that torch.library refuses", () =>
    checkModule(`
      torch.library.Library("other", "def")
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/refused-call
      lib.define("f(Tensor x) -> Tensor", "PURE")
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/refused-call
      lib.impl("f", "CPU", kernel)
      #^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/refused-call
      lib.fallback(kernel, "CPU")
      #^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/refused-call
      torch.library.register_fake(torch.ops.demo.f, fake)
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/refused-call
      torch.library.register_autocast("demo::f", "meta", torch.half)
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/refused-call
      lib.define("g(Tensor x, *, Tensor(a!) out) -> ()", tags=[torch.Tag.out])
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/refused-call
    `));

  test("an op that takes no backward formula", () =>
    checkModule(`
      lib.define("view(Tensor(a) x) -> Tensor(a)")
      torch.library.register_autograd("demo::view", backward)
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/refused-call
      custom = torch.library.custom_op("demo::custom", f, mutates_args=(), schema="(Tensor(a) x) -> Tensor(a)")
      custom.register_autograd(backward)
    `));

  test("the fix spells a dispatch key as a string", () =>
    checkFix(
      `
      lib.define("f(Tensor x) -> Tensor")
      lib.impl("f", kernel, torch._C.DispatchKey.CPU)
    `,
      "torch/refused-call",
      'kernel, "CPU")',
    ));
});
