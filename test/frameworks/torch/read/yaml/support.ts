import { isBuiltIn } from "../../../../../server/src/core/fact";
import { definitions, kernels } from "../../../../../server/src/frameworks/torch/model/facts";
import { variantOps } from "../../../../../server/src/frameworks/torch/read/yaml/variants";
import { gatherOp } from "../../../../../server/src/frameworks/torch/model/op";
import { openFixture } from "../../../../support/fixture";

/** The keys that the files give each op, the schemas that they define, and the reasons for what was unread. */
export async function readYaml(fixture, options = {}) {
  const { registry, workspace } = await openFixture(fixture, options);
  const ops = [...registry.keys(definitions), ...registry.keys(kernels), ...variantOps(registry)];
  const keysOf = (op) =>
    gatherOp(op, registry)
      .kernels.filter((kernel) => !isBuiltIn(kernel))
      .map((kernel) => kernel.key);
  return {
    keys: Object.fromEntries(ops.map((op) => [op, keysOf(op).sort().join(" ")])),
    schemas: registry.keys(definitions).flatMap((op) => registry.get(definitions, op).map(({ schema }) => schema)),
    unread: workspace.unread().map(({ reason }) => reason),
  };
}
