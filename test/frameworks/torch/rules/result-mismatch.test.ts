import { checkModule } from "../python-module";

suite("torch/result-mismatch", () => {
  test("a tuple, None or one tensor where the schema has another number", () =>
    checkModule(`
      lib.define("two(Tensor x, bool flag) -> (Tensor, Tensor)")
      @torch.library.register_fake("demo::two")
      def _(x, flag):
          if flag:
              return x * 2
              #^^^^^^^^^^ error torch/result-mismatch
          out = torch.empty_like(x)
          if x.dim():
              return out
              #^^^^^^^^ error torch/result-mismatch
          if x.numel():
              return None
              #^^^^^^^^^ error torch/result-mismatch
          return out, out, out
          #^^^^^^^^^^^^^^^^^^ error torch/result-mismatch
      lib.define("none(Tensor(a!) x) -> ()")
      lib.impl("none", lambda x: x, "CPU")
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error torch/result-mismatch
    `));

  test("nothing for what PyTorch takes, or what is not known", () =>
    checkModule(`
      lib.define("one(Tensor x) -> Tensor")
      lib.define("many(Tensor x) -> Tensor[]")
      lib.define("two(Tensor x) -> (Tensor, Tensor)")
      lib.impl("one", lambda x: None, "CPU")
      lib.impl("many", lambda x: (x + 1, x + 2), "CPU")
      lib.impl("two", lambda x: [x + 1, x + 2], "CPU")
      lib.impl("two", lambda x: torch.sort(x), "CUDA")
      def unfinished(x):
          raise NotImplementedError
      lib.impl("two", unfinished, "MPS")
    `));

  test("a forgotten return counts, and a stub does not", () =>
    checkModule(`
      lib.define("two(Tensor x) -> (Tensor, Tensor)")
      def forgetful(x):
      #^^^^^^^^^^^^^^ error torch/result-mismatch
          torch.empty_like(x), torch.empty_like(x)
      def stub(x):
          """Each device has its own."""
          ...
      def refusing(x):
          unsupported("two")
      lib.impl("two", forgetful, "CPU")
      lib.impl("two", stub, "CUDA")
      lib.impl("two", refusing, "MPS")
    `));

  test("a function for several ops may choose its return by the op", () =>
    checkModule(`
      lib.define("one(Tensor x, bool both=False) -> Tensor")
      lib.define("two(Tensor x, bool both=True) -> (Tensor, Tensor)")
      def either(x, both=False):
          if both:
              return x + 1, x + 2
          return x + 1
      lib.impl("one", either, "CPU")
      lib.impl("two", either, "CPU")
    `));
});
