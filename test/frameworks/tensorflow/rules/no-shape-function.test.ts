import { checkFindings } from "../../../support/fixture";
import { cc } from "../support";

suite("tf/no-shape-function", () => {
  test("an op with outputs needs one", () =>
    checkFindings(
      cc(`
        REGISTER_OP("Blur").Input("x: float").Output("y: float");
        //^^^^^^^^^ hint tf/no-shape-function
        REGISTER_OP("Sharpen").Input("x: float").Output("y: float").SetShapeFn(UnchangedShape);
        REGISTER_OP("Note").Input("x: float");
      `),
    ));

  test("a chain that is not read to its end may have one", () =>
    checkFindings(
      cc(`
        REGISTER_OP("Blur").Output("y: float").SAME_SHAPE();
        REGISTER_OP("Sharpen").Output("y: float") SAME_SHAPE;
      `),
    ));

  test("the C API has its own call for it", () =>
    checkFindings(
      cc(`
        void Define(TF_Status* status) {
          auto* blur = TF_NewOpDefinitionBuilder("Blur");
          //           ^^^^^^^^^^^^^^^^^^^^^^^^^ hint tf/no-shape-function
          TF_OpDefinitionBuilderAddOutput(blur, "y: float");
          TF_RegisterOpDefinition(blur, status);
          auto* sharpen = TF_NewOpDefinitionBuilder("Sharpen");
          TF_OpDefinitionBuilderAddOutput(sharpen, "y: float");
          TF_OpDefinitionBuilderSetShapeInferenceFunction(sharpen, &Same);
          TF_RegisterOpDefinition(sharpen, status);
        }
      `),
    ));
});
