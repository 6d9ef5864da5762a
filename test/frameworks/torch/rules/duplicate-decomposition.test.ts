import { checkModule } from "../python-module";

suite("torch/duplicate-decomposition", () => {
  test("an overload, or a packet, that the table has", () =>
    checkModule(`
      from torch._decomp import register_decomposition
      aten = torch.ops.aten
      @register_decomposition([aten.cummax.default, aten.hardswish])
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/duplicate-decomposition
      def a(x): ...
      @register_decomposition(aten.cummax)
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/duplicate-decomposition
      def b(x): ...
      @register_decomposition(aten.hardswish, type="pre_autograd")
      def c(x): ...
      @register_decomposition(aten.hardswish, table)
      def d(x): ...
    `));

  test("nothing where the files take entries out", () =>
    checkModule(`
      from torch._decomp import register_decomposition, decomposition_table
      del decomposition_table[torch.ops.aten.hardswish.default]
      @register_decomposition(torch.ops.aten.hardswish.default)
      def a(x): ...
    `));
});
