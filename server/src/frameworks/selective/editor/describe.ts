import type { Registry } from "../../../core/registry";
import { code, type Line, type Report } from "../../../core/report";
import { describeOp } from "../../tensorflow/editor/describe";
import type { TensorFlowKernel } from "../../tensorflow/model/facts";
import { gatherOp } from "../../tensorflow/model/op";
import { kernelChooser } from "../dispatch/choice";
import type { GraphNode } from "../model/graph";
import { squeezed, type Pair } from "../model/pairs";

export function describeNode(node: GraphNode, registry: Registry): Report | undefined {
  const choice = kernelChooser(registry)(node);
  if (choice.kind === "left out")
    return tableWith(`A header leaves this node out: ${choice.reason}.`, node.op, registry);
  const { kernel, device } = choice;
  if (!kernel) return tableWith("This node is rewritten away, so it needs no kernel.", node.op, registry);
  const where = device === "" ? "With no device type" : `On ${device}`;
  const assumed = node.device === "" ? ", which a header assumes" : "";
  return tableWith([`${where}${assumed}, this node gets `, code(kernel.className), "."], node.op, registry, kernel);
}

export function describeEntry({ op, className }: Pair, registry: Registry): Report | undefined {
  if (className === "") return tableWith("This entry keeps the op and none of its kernels.", op, registry);
  const kept = gatherOp(op, registry).kernels.filter((kernel) => squeezed(kernel.className) === squeezed(className));
  const name = code(className);
  if (kept.length === 0) return tableWith(["No known kernel of this op has the class ", name, "."], op, registry);
  const which = kept.length === 1 ? "the kernel" : `the ${kept.length} kernels`;
  const marked = kept.find(({ device }) => device === "CPU") ?? kept[0];
  return tableWith([`This entry keeps ${which} of the class `, name, "."], op, registry, marked);
}

function tableWith(verdict: Line, op: string, registry: Registry, chosen?: TensorFlowKernel): Report | undefined {
  const table = describeOp(op, "brief", registry, chosen);
  return table && { ...table, sections: [{ notes: [verdict] }, ...table.sections] };
}
