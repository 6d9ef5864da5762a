import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";
import { cc, kernel, SCALE } from "../support";

const CODE = "tf/unknown-attr";

suite(CODE, () => {
  test("an attr of another kind is as bad as none, but any node may have one that starts with _", () =>
    checkFindings(
      cc(`
      REGISTER_OP("Scale").Attr("n: int");
      ${kernel('.TypeConstraint<float>("n")')}
      //^^^ error tf/unknown-attr
      ${kernel('.Label("a").AttrConstraint<int64>("n", 2).TypeConstraint<float>("_T")')}`),
    ));

  test("nothing is claimed of an op with an unread attr", () =>
    checkFindings(
      cc(`
      REGISTER_OP("Scale").Attr(SomeAttrString());
      REGISTER_OP("Shift").Input("x: T") SOME_ATTRS;
      ${kernel('.TypeConstraint<float>("T")')}
      ${kernel('.TypeConstraint<float>("T")', "K", "Shift")}`),
    ));

  test("a test's kernel is held against the definition beside it", () =>
    checkFindings(`
      //- a_test.cc
      REGISTER_OP("Scale").Attr("A: type");
      ${kernel('.TypeConstraint<float>("A")')}
      //- b_test.cc
      REGISTER_OP("Scale").Attr("B: type");
      ${kernel('.TypeConstraint<float>("B")')}`));

  test("the attr is changed in a macro whose every use has the fault", async () => {
    const source = (attr) =>
      `${SCALE}\n#define CPU(X) ${kernel(`.TypeConstraint<X>("${attr}")`)}\nCPU(float);\nCPU(double);`;
    assert.deepEqual(await applyFix({ "a.cc": source("dtype") }, CODE), { "a.cc": source("T") });
  });

  test("a macro that another op needs stays, and the one use is written out", async () => {
    const head = `${SCALE}\nREGISTER_OP("Flip");\n#define CPU(op, X) REGISTER_KERNEL_BUILDER(Name(op).Device(DEVICE_CPU).TypeConstraint<X>("T"), K<X>)\nCPU("Scale", float);\n`;
    const changed = await applyFix({ "a.cc": `${head}CPU("Flip", bool);` }, CODE);
    assert.equal(changed["a.cc"], head + kernel("", "K<bool>", "Flip"));
  });

  test("a constructor requires what it reads with a check of the status", () =>
    checkFindings(
      cc(`
        ${SCALE}
        class Base : public OpKernel {
          explicit Base(OpKernelConstruction* c) : OpKernel(c), a_{1} { TF_CHECK_OK(c->GetAttr("a", &a_)); }
          //                                                                                   ^^^ error tf/unknown-attr
        };
        class ScaleOp : public Base { explicit ScaleOp(tensorflow::OpKernelConstruction*); };
        ScaleOp::ScaleOp(tensorflow::OpKernelConstruction* ctx) : Base(ctx) {
          OP_REQUIRES_OK(ctx, ctx->GetAttr("T", &type_));
          OP_REQUIRES_OK(ctx, ctx->GetAttr("_private", &private_));
          OP_REQUIRES_OK(ctx, GetNodeAttr(ctx->def(), "b", &b_));
          //                                          ^^^ error tf/unknown-attr
          OP_REQUIRES(ctx, ctx->GetAttr("c", &c_).ok(), Error());
          //                            ^^^ error tf/unknown-attr
          OP_REQUIRES(ctx, !ctx->GetAttr("d", &d_).ok(), Error());
          OP_REQUIRES_OK(ctx, GetNodeAttr(other, "e", &e_));
          ctx->GetAttr("f", &f_).IgnoreError();
          if (type_string() == "ScaleV2") OP_REQUIRES_OK(ctx, ctx->GetAttr("g", &g_));
          if (!ctx->HasAttr("h")) return;
          OP_REQUIRES_OK(ctx, ctx->GetAttr("h", &h_));
        }
        ${kernel("")}
      `),
    ));
});
