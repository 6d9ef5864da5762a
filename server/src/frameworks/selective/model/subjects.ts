import { unread } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { tensorflowCatalog } from "../../tensorflow/model/catalog";
import { DEFAULT_DEVICE } from "../../tensorflow/model/device";
import { kernels, unreadKey } from "../../tensorflow/model/facts";
import { gatherOp, type TensorFlowOp } from "../../tensorflow/model/op";
import { entries, nodes, type ListEntryFact, type NodeFact } from "./facts";

/** An op, with the entries and nodes that name it. */
export interface OpUses {
  /** Has the kernels of branches that are off only by assumption too, since a lack counts only where it is sure. */
  readonly op: TensorFlowOp;
  readonly entries: readonly ListEntryFact[];
  readonly nodes: readonly NodeFact[];
}

export function gatherUses(name: string, registry: Registry): OpUses {
  const op = gatherOp(name, registry);
  const off = registry.getAnywhere(kernels, name).filter(({ scope }) => scope.off !== undefined);
  return {
    op: { ...op, kernels: [...op.kernels, ...off] },
    entries: registry.get(entries, name),
    nodes: registry.get(nodes, name),
  };
}

/** Whether "none of its kernels" cannot be claimed on any device. */
export function mayHaveUnseenKernels(op: TensorFlowOp, registry: Registry): boolean {
  if (registry.getAnywhere(unread, unreadKey("kernel", op.name)).length > 0) return true;
  // An op of TensorFlow's own with no kernel in sight is for other hardware, or a graph pass replaces it.
  const isTensorFlows = op.catalog !== undefined || registry.isOwnSource(tensorflowCatalog);
  if (isTensorFlows) return !op.kernels.some(({ device }) => device === "CPU" || device === DEFAULT_DEVICE);
  return registry.getAnywhere(unread, unreadKey("kernel")).some(({ scope }) => scope.role === "main");
}
