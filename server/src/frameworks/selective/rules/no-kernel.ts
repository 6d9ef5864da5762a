import { goingTo } from "../../../core/edit";
import { isBuiltIn, unread } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { asSentence } from "../../../core/text/wording";
import { deviceTypeOf } from "../../tensorflow/model/device";
import { unreadKey } from "../../tensorflow/model/facts";
import { lookUpKernel } from "../../tensorflow/dispatch/lookup";
import { knowsAllKernels, type TensorFlowOp } from "../../tensorflow/model/op";
import { attrOf } from "../../tensorflow/model/op-def";
import { devicesOf } from "../../tensorflow/model/support";
import { lowerings } from "../../xla/model/facts";
import { gatherXlaOp, outcomesOf } from "../../xla/model/op";
import {
  attrsOf,
  kernelsOnOffer,
  placeholderOf,
  REWRITTEN_OP,
  sharedAmongAlike,
  wantedKernel,
} from "../dispatch/choice";
import { mention, type GraphNode } from "../model/graph";
import { registeringType } from "../generate/register-type";
import { mayHaveUnseenKernels, type OpUses } from "../model/subjects";

interface MissingKernel {
  /** What follows the node's name in the message. */
  readonly clause: string;
  /** The device that a new kernel should be for. */
  readonly device: string;
}

/** The graph imports, and running it throws "No OpKernel was registered". */
export const noKernel = rule({
  code: "graph/no-kernel",
  severity: "error",
  summary: "No kernel matches a node's device and attrs.",
  *check({ op, nodes }: OpUses, registry: Registry) {
    if (nodes.length === 0) return;
    const lackOf = sharedAmongAlike(op, (node) => lackOfKernel(op, node, registry));
    const own = op.kernels.find((kernel) => !isBuiltIn(kernel));
    for (const node of nodes) {
      const lack = !node.damaged && lackOf(node);
      if (!lack) continue;
      yield {
        op: op.name,
        at: node,
        span: node.opSpan,
        message: `The ${mention(node)} cannot run: ${lack.clause}. ${asSentence(kernelsOnOffer(op))}`,
        related: own && [{ span: own.span, message: `A kernel of ${op.name}.` }],
        fixes: () => [
          ...registeringType(op, { device: lack.device, attrs: attrsOf(node, op) }, registry),
          ...(own ? goingTo("Show the types that have kernels", own) : []),
        ],
      };
    }
  },
});

/** Undefined where the node has a kernel, or may have. */
export function lackOfKernel(op: TensorFlowOp, node: GraphNode, registry: Registry): MissingKernel | undefined {
  const { definition } = op;
  // Python corrects `/device:gpu:0` when it imports a graph.
  const placed = deviceTypeOf(node.device)?.replace(/^[cg]pu$/, (type) => type.toUpperCase());
  if (!definition || definition.incomplete || op.name === REWRITTEN_OP || placed === undefined) return;
  if (placeholderOf(node, op) || mayHaveUnseenKernels(op, registry) || mayBeCompiled(op, node, placed, registry))
    return;
  if (placed !== "" && !knowsAllKernels(op, placed, registry)) return;

  const attrs = attrsOf(node, op);
  const lookups = (placed === "" ? devicesOf(op.kernels) : [placed]).map((device) =>
    lookUpKernel(op.kernels, { device, attrs }),
  );
  const device = placed || "CPU";
  if (lookups.every(({ outcome }) => outcome === "none")) {
    const wanted = wantedKernel(op, { device: placed || undefined, attrs });
    return { device, clause: `${op.name} has no ${wanted}` };
  }
  if (lookups.some(({ outcome }) => outcome === "found" || outcome === "ambiguous")) return;
  // A constraint on an attr that the op itself lacks is the kernel's fault, and is reported there.
  const missing = lookups
    .flatMap((lookup) => (lookup.outcome === "broken" ? lookup.kernel.constraints : []))
    .find(({ attr }) => !attrs.has(attr) && attrOf(definition.opDef, attr));
  return missing && { device, clause: `it lacks the attr ${missing.attr}, by which a kernel of ${op.name} is chosen` };
}

/** XLA compiles functions and the nodes on its own devices from its lowerings, with no ordinary kernel. */
function mayBeCompiled(op: TensorFlowOp, node: GraphNode, device: string, registry: Registry): boolean {
  const isPlacedThere = /^(?:XLA_|TPU)/.test(device);
  if (node.inFunction === undefined && !isPlacedThere && op.kernels.length > 0) return false;
  const xlaOp = gatherXlaOp(op.name, registry);
  if (registry.getAnywhere(unread, unreadKey("lowering", op.name)).length > 0) return true;
  const all = registry.getAnywhere(lowerings, op.name);
  if (isPlacedThere) return xlaOp.builtIn.length + all.length > 0;
  const outcomes = all.flatMap((each) => outcomesOf(each, xlaOp));
  const attrs = attrsOf(node, op);
  return [...xlaOp.builtIn, ...outcomes].some((kernel) =>
    typeof kernel === "string"
      ? kernel === "unknown"
      : lookUpKernel([kernel], { device: kernel.device, attrs }).outcome !== "none",
  );
}
