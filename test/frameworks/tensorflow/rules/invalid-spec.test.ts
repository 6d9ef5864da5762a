import assert from "node:assert/strict";
import { applyFix, checkFindings, openFixture } from "../../../support/fixture";
import { cc, kernel } from "../support";

suite("tf/invalid-spec", () => {
  test("each fault is underlined inside its string, across adjacent literals", async () => {
    const { workspace, textAt } = await openFixture(
      cc(`
      REGISTER_OP("Scale").Attr("T: {float, " "duble}").Attr("bins: int32 = 4").Input("x: T").Output("Y: T");`),
    );
    assert.deepEqual(
      workspace.findings().map(({ span }) => textAt(span)),
      ["duble", "int32", "Y"],
    );
  });

  test("the kernels of a refused op add no findings", () =>
    checkFindings(
      cc(`
      REGISTER_OP("Scale").Attr("T: floats");
      //                            ^^^^^^ error tf/invalid-spec
      ${kernel('.TypeConstraint<float>("T").HostMemory("x")')}`),
    ));

  test("a spec that a macro holds is reported at the macro's use", async () => {
    const [finding] = await checkFindings(
      cc(`
      #define BINS Attr("bins: long")
      REGISTER_OP("Scale").BINS;
      //^^^^^^^^^ error tf/invalid-spec`),
    );
    assert.equal(finding.related.length, 1);
  });

  for (const [broken, mended] of [
    ['.Attr("n: int32 = 1")', '.Attr("n: int = 1")'],
    ['.Attr("rate: double")', '.Attr("rate: float")'],
    ['.Attr("rate: float >= 0 = 1")', '.Attr("rate: float = 1")'],
    ['.Attr("rate: float = 0.5f")', '.Attr("rate: float = 0.5")'],
    ['.Attr("n: int = 0x10")', '.Attr("n: int = 16")'],
    ['.Attr("on: bool = TRUE")', '.Attr("on: bool = true")'],
    ['.Attr("mode: string = fast")', `.Attr("mode: string = 'fast'")`],
    [`.Attr("mode: {'SAME', 'VALID'} = 'same'")`, `.Attr("mode: {'SAME', 'VALID'} = 'SAME'")`],
    ['.Attr("T: type = float")', '.Attr("T: type = DT_FLOAT")'],
    ['.Attr("T: {DT_HALF, float}")', '.Attr("T: {half, float}")'],
    ['.Attr("T: {half float}")', '.Attr("T: {half , float}")'],
    ['.Attr("sizes: list[int]")', '.Attr("sizes: list(int)")'],
    ['.Attr("sizes: list(int) = 1, 2")', '.Attr("sizes: list(int) = [1, 2]")'],
    ['.Attr("sizes: list(int) = [1,]")', '.Attr("sizes: list(int) = [1]")'],
    ['.Attr("size: shape = [2]")', '.Attr("size: shape = { dim { size: 2 } }")'],
    ['.Input(" x: float")', '.Input("x: float")'],
    ['.Input("inputSize: int32")', '.Input("input_size: int32")'],
    ['.Input("x: int")', '.Input("x: int32")'],
    ['.Input("x: float_ref")', '.Input("x: Ref(float)")'],
    ['.Input("x: T")', '.Input("x: T").Attr("T: type")'],
    ['.Input("x: N * float")', '.Input("x: N * float").Attr("N: int")'],
    ['.Input("x: tidx").Attr("Tidx: type")', '.Input("x: Tidx").Attr("Tidx: type")'],
    [".SetShapeFn(a).SetShapeFn(b)", ".SetShapeFn(a)"],
    ['.Input("x: float").Doc(R"(Sum.\nNote: slow.)")', '.Input("x: float").Doc(R"(Sum.\n Note: slow.)")'],
  ]) {
    test(`mends ${JSON.stringify(broken)}`, async () => {
      const changed = await applyFix({ "ops.cc": `REGISTER_OP("Scale")${broken};` }, "tf/invalid-spec");
      assert.equal(changed["ops.cc"], `REGISTER_OP("Scale")${mended};`);
    });
  }

  test("a name is put in CamelCase in every registration", async () => {
    const source = (op) => `REGISTER_OP("${op}");\n${kernel("", "K", op)}\nREGISTER_XLA_OP(Name("${op}"), X);`;
    assert.deepEqual(await applyFix({ "ops.cc": source("zero_out") }, "tf/invalid-spec"), {
      "ops.cc": source("ZeroOut"),
    });
  });
});
