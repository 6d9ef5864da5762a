import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { definitions } from "../model/facts";
import { doubtOverBuiltIn, type TensorFlowOp } from "../model/op";
import { renamingOp } from "./rename";

/** `tf.load_op_library` silently drops a definition whose name is taken, and keeps its kernels. */
export const shadowedOp = rule({
  code: "tf/shadowed-op",
  severity: "warning",
  summary: "An op has the name of a built-in one, so its definition is dropped.",
  *check(op: TensorFlowOp, registry: Registry) {
    if (!op.catalog) return;
    for (const definition of op.definitions) {
      const doubt = definition.scope.body === undefined ? undefined : doubtOverBuiltIn(registry);
      yield {
        severity: doubt ? "hint" : undefined,
        op: op.name,
        at: definition,
        message:
          `TensorFlow ${op.catalog.release.version} already defines ${op.name}. It will drop this definition silently, ` +
          `make no Python wrapper for it, and add its kernels to the built-in op.${doubt ? ` ${doubt}` : ""}`,
        fixes: () => {
          const name = `${packageOf(registry)}>${op.name}`;
          return renamingOp(`Rename the op and its kernels to ${name}`, op.name, name, registry);
        },
      };
    }
  },
});

/** The prefix that the workspace's other ops use. */
function packageOf(registry: Registry): string {
  return (
    registry
      .keys(definitions)
      .find((name) => name.includes(">"))
      ?.split(">")[0] ?? "Custom"
  );
}
