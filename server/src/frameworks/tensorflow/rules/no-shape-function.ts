import { rule } from "../../../core/rule";
import type { TensorFlowOp } from "../model/op";

/** No fix is offered: only the op's author knows the shapes, and `UnknownShape` changes nothing. */
export const noShapeFunction = rule({
  code: "tf/no-shape-function",
  severity: "hint",
  summary: "An op has outputs and no shape function.",
  *check(op: TensorFlowOp) {
    // TensorFlow keeps its own definition of the name, with its own shape function.
    if (op.catalog) return;
    for (const definition of op.definitions) {
      if (!definition.lacksShapeFunction || definition.incomplete || !definition.opDef.outputArg) continue;
      yield {
        op: op.name,
        at: definition,
        message: `${op.name} has no shape function. Its outputs have unknown rank in a tf.function.`,
      };
    }
  },
});
