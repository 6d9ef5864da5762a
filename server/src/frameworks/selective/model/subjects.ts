import { unread } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { catalogSection } from "../../tensorflow/model/catalog";
import { DEFAULT_DEVICE } from "../../tensorflow/model/device";
import { kernels, unreadKey } from "../../tensorflow/model/facts";
import { gatherOp, type Op } from "../../tensorflow/model/op";
import { entries, nodes, type Entry, type Node } from "./facts";

/** An op, with the entries and nodes that name it. */
export interface Uses {
  /** Has the kernels of branches that are off only by assumption too, since a lack counts only where it is sure. */
  readonly op: Op;
  readonly entries: readonly Entry[];
  readonly nodes: readonly Node[];
}

export function gatherUses(name: string, registry: Registry): Uses {
  const op = gatherOp(name, registry);
  const off = registry.getAnywhere(kernels, name).filter(({ scope }) => scope.off !== undefined);
  return {
    op: { ...op, kernels: [...op.kernels, ...off] },
    entries: registry.get(entries, name),
    nodes: registry.get(nodes, name),
  };
}

/** Whether "none of its kernels" cannot be claimed on any device. */
export function mayHaveUnseenKernels(op: Op, registry: Registry): boolean {
  if (registry.getAnywhere(unread, unreadKey("kernel", op.name)).length > 0) return true;
  // An op of TensorFlow's own with no kernel in sight is for other hardware, or a graph pass replaces it.
  const isTensorFlows = op.catalog !== undefined || registry.isOwnSource(catalogSection);
  if (isTensorFlows) return !op.kernels.some(({ device }) => device === "CPU" || device === DEFAULT_DEVICE);
  return registry.getAnywhere(unread, unreadKey("kernel")).some(({ scope }) => scope.role === "main");
}
