import assert from "node:assert/strict";
import { checkFindings, openFixture } from "../../../support/fixture";
import { cc, kernel, SCALE } from "../support";

const computing = (body: string, head = "class ScaleOp : public OpKernel") =>
  `${head} { void Compute(OpKernelContext* ctx) override {\n${body}\n} };`;

/** The text that each finding underlines, with and without the shortcuts. */
async function underlined(files: Record<string, string>) {
  const [filtered, plain] = await Promise.all(
    [false, true].map(async (exhaustive) => {
      const { workspace, textAt } = await openFixture(files, { exhaustive });
      return workspace.findings().map(({ span }) => textAt(span));
    }),
  );
  assert.deepEqual(filtered, plain);
  return plain;
}

const inCompute = (body: string, op = SCALE) => underlined({ "ops.cc": [op, computing(body), kernel("")].join("\n") });

suite("tf/index-out-of-range", () => {
  test("is reported once for all registrations of the class", () =>
    checkFindings(
      cc(`
        ${SCALE}
        template <typename T> class ScaleOp : public OpKernel {
          void Compute(OpKernelContext* context) override {
            const Tensor& x = context->input(0);
            const Tensor& by = context->input(1);
            //                          ^^^^^^^^ error tf/index-out-of-range
            OP_REQUIRES_OK(context, context->allocate_output(1, x.shape(), &y));
            //                               ^^^^^^^^^^^^^^^ error tf/index-out-of-range
          }
        };
        ${kernel('.TypeConstraint<float>("T")', "ScaleOp<float>")}
        ${kernel('.TypeConstraint<double>("T")', "ScaleOp<double>")}
      `),
    ));

  for (const body of [
    "{ ctx->input(1); }",
    "if (ctx->input(1).dims() > 0) Run();",
    "if (a) { OP_REQUIRES(ctx, b, Error()); } else for (;;) Run(); ctx->input(1);",
    "auto run = [&] { return 1; }; ctx->input(1);",
    "OP_REQUIRES(ctx, ctx->input(1).dims() == 0, Error());",
    "#if GOOGLE_CUDA\nRun();\n#endif\nctx->input(1); if (a) { return; }",
  ])
    test(`follows ${JSON.stringify(body)}`, async () => assert.deepEqual(await inCompute(body), ["input(1)"]));

  for (const body of [
    "if (ctx->num_inputs() > 1) ctx->input(1);",
    "if (a) Run(); else if (b) Run(); else { ctx->input(1); }",
    "if constexpr (kBiased) ctx->input(1);",
    "if (ctx->num_inputs() == 1) return; ctx->input(1);",
    "OP_REQUIRES(ctx, ctx->num_inputs() == 2, Error()); ctx->input(1);",
    "RETURN_UNLESS_BIASED(ctx); ctx->input(1);",
    "auto x = biased_ ? ctx->input(1) : Tensor();",
    "bool b = biased_ && ctx->input(1).dims();",
    "auto bias = [&] { return ctx->input(1); };",
    "while (biased_) ctx->input(1); switch (mode_) { case 1: ctx->input(1); }",
    "OP_REQUIRES(ctx, a, Error(ctx->input(1))); DCHECK(ctx->input(1).dims());",
    "other->input(1); nested.ctx->input(1); ctx->input(1 - 1); // ctx->input(1);",
    "#ifndef UNBIASED\nctx->input(1);\n#endif",
    "#if A\nif (a) {\n#else\nif (b) {\n#endif\nctx->input(1); }",
  ])
    test(`is silent on ${JSON.stringify(body)}`, async () => assert.deepEqual(await inCompute(body), []));

  test("a list makes the number of its own side unknown", async () => {
    const op = 'REGISTER_OP("Scale").Input("x: N * float").Attr("N: int");';
    assert.deepEqual(await inCompute("ctx->set_output(0, ctx->input(3));", op), ["set_output(0, ctx->input(3))"]);
  });

  test("finds a class in a header, with its method in either source file", async () => {
    const header =
      "#pragma once\nnamespace a { template <class T> class ScaleOp { void Compute(OpKernelContext*); }; }";
    const method = "template <class T> void a::ScaleOp<T>::Compute(OpKernelContext* c) { c->input(1); }";
    const registration = kernel("", "a::ScaleOp<float>");
    const ops = `#include "scale.h"\n${SCALE}\n${registration}`;
    assert.deepEqual(await underlined({ "scale.h": header, "ops.cc": `${ops}\n${method}` }), ["input(1)"]);
    const [place] = await underlined({ "scale.h": header, "scale.cc": method, "ops.cc": ops });
    assert.match(place, /^REGISTER_KERNEL_BUILDER/);
    assert.deepEqual(await underlined({ "scale.h": header, "ops.cc": ops }), []);
  });

  const faulty = (head?: string) => computing("ctx->input(1);", head);
  const sound = (head?: string) => computing("ctx->input(0);", head);
  const withClasses = (className: string, ...classes: string[]) =>
    underlined({ "ops.cc": [SCALE, ...classes, kernel("", className)].join("\n") });

  test("follows an alias, and a base whose Compute is not replaced", async () => {
    assert.equal((await withClasses("Op", faulty(), "using Op = ScaleOp;")).length, 1);
    assert.equal((await withClasses("Op", faulty(), "class Op : public ScaleOp {};")).length, 1);
    assert.deepEqual(await withClasses("Op", faulty(), sound("class Op : public ScaleOp")), []);
    assert.deepEqual(await withClasses("Op", faulty(), "class Op : public ScaleOp { OWN_COMPUTE(); };"), []);
    assert.deepEqual(
      await withClasses("Op<A>", faulty(), "template <class ScaleOp> class Op : public ScaleOp {};"),
      [],
    );
  });

  test("takes no namesake for the class, and no specialization that may not be chosen", async () => {
    assert.deepEqual(await withClasses("ScaleOp", `namespace v2 { ${faulty()} }`, sound()), []);
    const [primary, special] = ["template <class T> class Op", "template <> class Op<int>"];
    assert.deepEqual(await withClasses("Op<int>", faulty(primary), sound(special)), []);
    assert.deepEqual(await withClasses("Op<float>", faulty(special)), []);
    assert.equal((await withClasses("Op<int>", faulty(primary), faulty(special))).length, 1);
    const method = "template <> void Op<int>::Compute(OpKernelContext* ctx) {}";
    assert.deepEqual(await withClasses("Op<int>", faulty(primary), method), []);
  });

  test("follows an edit of the header", async () => {
    const { workspace, file } = await openFixture({
      "scale.h": sound(),
      "ops.cc": `#include "scale.h"\n${SCALE}\n${kernel("")}`,
    });
    workspace.setText(file("scale.h"), faulty());
    await workspace.refresh();
    assert.equal(workspace.findings().length, 1);
  });
});
