import { checkModule } from "../python-module";

suite("torch/arity-mismatch, for autograd", () => {
  test("a backward formula takes one gradient for each result", () =>
    checkModule(`
      lib.define("f(Tensor x) -> (Tensor, Tensor)")
      lib.define("g(Tensor x) -> (Tensor, Tensor)")
      def short(ctx, grad): return grad
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/arity-mismatch
      def starred(ctx, *grads): return grads[0]
      torch.library.register_autograd("demo::f", short)
      torch.library.register_autograd("demo::g", starred)
    `));

  test("setup_context is called by keyword, and unpacks every positional argument", () =>
    checkModule(`
      lib.define("f(Tensor x, int n=1) -> Tensor")
      lib.define("g(Tensor x) -> Tensor")
      lib.define("h(Tensor x, *, int n) -> Tensor")
      def unpacks(ctx, inputs, output):
          x, = inputs
          #^^^^^^^^^ error torch/arity-mismatch
          x, *rest = inputs
      def misnamed(ctx, inputs, outputs): pass
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/arity-mismatch
      def without_keywords(ctx, inputs, output): pass
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/arity-mismatch
      torch.library.register_autograd("demo::f", backward, setup_context=unpacks)
      torch.library.register_autograd("demo::g", backward, setup_context=misnamed)
      torch.library.register_autograd("demo::h", backward, setup_context=without_keywords)
    `));
});
