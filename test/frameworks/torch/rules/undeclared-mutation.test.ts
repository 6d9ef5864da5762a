import { checkFix, checkModule } from "../python-module";

suite("torch/undeclared-mutation", () => {
  test("each way of writing to an argument", () =>
    checkModule(`
      lib.define("f(Tensor a, Tensor b, Tensor c, Tensor d, Tensor e, Tensor(a!) marked, int n) -> ()")
      @torch.library.impl("demo::f", "cpu")
      def f(a, b, c, d, e, marked, n):
          a.add_(1)
          #^^^^^^^ warning torch/undeclared-mutation
          b[n] = 0
          #^^^^^^ warning torch/undeclared-mutation
          torch.add(a, b, out=c)
          #^^^^^^^^^^^^^^^^^^^^ warning torch/undeclared-mutation
          d += 1
          #^^^^ warning torch/undeclared-mutation
          e.view(-1)[1:].zero_()
          #^^^^^^^^^^^^^^^^^^^^ warning torch/undeclared-mutation
          marked.zero_()
          n += 1
    `));

  test("nothing for a copy, a write that is undone, or a kernel that the compiler traces", () =>
    checkModule(`
      lib.define("f(Tensor a, Tensor b, Tensor c, Tensor index) -> ()")
      @torch.library.impl("demo::f", "cpu")
      def f(a, b, c, index):
          a = a.clone()
          a.add_(1)
          b[index].zero_()
          b.requires_grad_()
          saved = c[index].clone()
          c[index] = 0
          c[index] = saved
      lib.define("g(Tensor a) -> ()")
      @torch.library.impl("demo::g", "CompositeImplicitAutograd")
      def g(a):
          a.add_(1)
    `));

  test("a write through a local view, a function of torch, or one of several outs", () =>
    checkModule(`
      lib.define("f(Tensor a, Tensor b, Tensor c, Tensor d) -> ()")
      @torch.library.impl("demo::f", "cpu")
      def f(a, b, c, d):
          flat = a.view(-1)
          flat.zero_()
          #^^^^^^^^^^ warning torch/undeclared-mutation
          torch.relu_(b)
          #^^^^^^^^^^^^ warning torch/undeclared-mutation
          torch.sort(a, out=(torch.empty(1), c))
          #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning torch/undeclared-mutation
          d.unsqueeze_(0)
          #^^^^^^^^^^^^^ warning torch/undeclared-mutation
    `));

  test("nothing for a view's own shape, or for a name that no longer holds the argument", () =>
    checkModule(`
      lib.define("f(Tensor a, Tensor b, Tensor c, Tensor d, Tensor e, Tensor g) -> ()")
      @torch.library.impl("demo::f", "cpu")
      def f(a, b, c, d, e, g):
          a.detach().unsqueeze_(0)
          b @= a
          b.zero_()
          if (c := c.clone()).dim():
              c.zero_()
          match a.clone():
              case d:
                  d.zero_()
          def copy():
              nonlocal e
              e = e.clone()
          copy()
          e.zero_()
          row = g[0]
          saved = row.clone()
          row.zero_()
          row.copy_(saved)
    `));

  test("the fix adds to mutates_args", () =>
    checkFix(
      `
      @torch.library.custom_op("demo::f", mutates_args=["b"])
      def f(a: Tensor, b: Tensor) -> None:
          a.add_(b.zero_())
    `,
      "torch/undeclared-mutation",
      'mutates_args=("a", "b")',
    ));

  test("the fix marks the schema with a free alias set", () =>
    checkFix(
      `
      lib.define("f(Tensor(a!) a, Tensor? b) -> ()")
      @torch.library.impl("demo::f", "cpu")
      def f(a, b):
          b.zero_()
    `,
      "torch/undeclared-mutation",
      "f(Tensor(a!) a, Tensor(b!)? b)",
    ));
});
