import { replacing, type Fix } from "../../../core/edit";
import { nearest } from "../../../core/text/nearest";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { nearestOp } from "../../tensorflow/model/op";
import { graphFiles, type NodeFact } from "../model/facts";
import { gatherUses, type OpUses } from "../model/subjects";
import { isUnknownOp, unknownOpMessage } from "../model/unknown-ops";
import { lackOfKernel } from "./no-kernel";

/** Importing the graph throws "Op type not registered". */
export const unknownNodeOp = rule({
  code: "graph/unknown-op",
  severity: "error",
  summary: "A node names neither a known op nor a library function.",
  *check({ op, nodes }: OpUses, registry: Registry) {
    if (nodes.length === 0 || !isUnknownOp(op, registry)) return;
    const meantOp = nearestOp(op.name, registry);
    for (const node of nodes) {
      if (node.damaged) continue;
      const meant = meantOp ?? nearest(op.name, registry.get(graphFiles, node.span.file)[0]?.functions ?? []);
      yield {
        op: op.name,
        at: node,
        span: node.opSpan,
        message: unknownOpMessage(op.name, "importing this graph throws", meant),
        fixes: () => (meant === undefined ? [] : changingTo(meant, node, registry)),
      };
    }
  },
});

/** An op that has no kernel for the node is no fix. */
function changingTo(name: string, node: NodeFact, registry: Registry): Fix[] {
  if (lackOfKernel(gatherUses(name, registry).op, node, registry)) return [];
  return replacing(`Change to ${name}`, node.opSpan, JSON.stringify(name));
}
