import { checkFix, checkModule } from "../python-module";

suite("torch/gradient-count", () => {
  test("one gradient for each positional argument, but for trailing defaults", () =>
    checkModule(`
      lib.define("f(Tensor x, Tensor w, int n=1, *, bool exact=False) -> Tensor")
      def backward(ctx, grad):
          if ctx.a:
              return grad * 2
              #^^^^^^^^^^^^^ error torch/gradient-count
          if ctx.b:
              return grad, None, None, None
              #^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/gradient-count
          if ctx.c:
              return grad, None
          if ctx.d:
              return helper(grad)
          return grad, None, None
      torch.library.register_autograd("demo::f", backward)
    `));

  test("the fix adds None for a new argument that is no tensor", () =>
    checkFix(
      `
      lib.define("f(Tensor x, Tensor w, bool relu) -> Tensor")
      def backward(ctx, grad):
          return grad, grad
      torch.library.register_autograd("demo::f", backward)
    `,
      "torch/gradient-count",
      "return grad, grad, None\n",
    ));
});
