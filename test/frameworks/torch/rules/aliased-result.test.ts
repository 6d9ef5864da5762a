import { checkModule } from "../python-module";

suite("torch/aliased-result", () => {
  test("an argument, or a view of one", () =>
    checkModule(`
      @torch.library.custom_op("demo::f", mutates_args=())
      def f(x: Tensor, index: Tensor, n: int) -> Tensor:
          if n == 0:
              return x
              #^^^^^^ error torch/aliased-result
          if n == 1:
              return x[1:].t()
              #^^^^^^^^^^^^^^ error torch/aliased-result
          if n == 2:
              return x[index]
          if n == 3:
              return x.contiguous()
          x = x.clone()
          return x
    `));

  test("nothing under a tag, or for an op that is no custom_op", () =>
    checkModule(`
      @torch.library.custom_op("demo::f", mutates_args=("x",), tags=torch.Tag.inplace)
      def f(x: Tensor) -> Tensor:
          return x.add_(1)
      lib.define("g(Tensor x) -> Tensor")
      lib.impl("g", lambda x: x, "CPU")
    `));
});
