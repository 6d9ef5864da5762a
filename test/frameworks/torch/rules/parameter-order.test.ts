import { checkFix, checkModule } from "../python-module";

suite("torch/parameter-order", () => {
  test("a parameter that the schema names in another position", () =>
    checkModule(`
      lib.define("f(Tensor x, int rows, int columns) -> Tensor")
      @torch.library.impl("demo::f", "cpu")
      def swapped(x, columns, rows): return g(x)
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning torch/parameter-order
      @torch.library.impl("demo::f", "cuda")
      def renamed(input, height, width): return g(input)
    `));

  test("the fix reorders a function that only PyTorch calls", () =>
    checkFix(
      `
      lib.define("f(Tensor x, int rows, int columns) -> Tensor")
      @torch.library.register_fake("demo::f")
      def _(x, columns: int, rows): return x.new_empty(rows, columns)
    `,
      "torch/parameter-order",
      "def _(x, rows, columns: int)",
    ));
});
