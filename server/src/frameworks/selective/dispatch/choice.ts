import { ensure, groupBy, unique } from "../../../core/collections";
import type { Registry } from "../../../core/registry";
import { listed } from "../../../core/text/wording";
import { DEFAULT_DEVICE, deviceTypeOf } from "../../tensorflow/model/device";
import type { TensorFlowKernel } from "../../tensorflow/model/facts";
import { LABEL_ATTR, lookUpKernel, type KernelQuery } from "../../tensorflow/dispatch/lookup";
import { gatherOp, withoutTests, type TensorFlowOp } from "../../tensorflow/model/op";
import { showAttrValue, withDefaults, type AttrValue } from "../../tensorflow/model/op-def";
import { coveredTypes } from "../../tensorflow/model/support";
import { showTypes } from "../../tensorflow/editor/table";
import type { GraphNode, NodeAttr } from "../model/graph";
import type { Pair } from "../model/pairs";

/** What a node adds to a selection, or why it adds nothing, as a clause. */
export type KernelChoice =
  | { readonly kind: "selected"; readonly pair: Pair; readonly kernel?: TensorFlowKernel; readonly device: string }
  | { readonly kind: "left out"; readonly reason: string };

/** A graph pass replaces it, so it needs its definition and no kernel. */
export const REWRITTEN_OP = "AccumulateNV2";

/** Gives the choice that TensorFlow's header tool makes for a node. Nodes that are alike share one look-up. */
export function kernelChooser(registry: Registry): (node: GraphNode) => KernelChoice {
  const choosers = new Map<string, (node: GraphNode) => KernelChoice>();
  const chooserFor = (name: string) => {
    const op = inDefaultBuild(gatherOp(name, registry));
    return sharedAmongAlike(op, (node) => choose(op, node));
  };
  return (node) => ensure(choosers, node.op, () => chooserFor(node.op))(node);
}

/** Answers once for all the op's nodes that agree in device and in every attr that its kernels look at. */
export function sharedAmongAlike<T>(op: TensorFlowOp, answer: (node: GraphNode) => T): (node: GraphNode) => T {
  const deciding = new Set(decidingAttrs(op));
  const answers = new Map<string, T>();
  // The nodes of a text graph share their equal attrs.
  const spelled = new WeakMap<NodeAttr, string>();
  return (node) => {
    let key = `${node.inFunction === undefined} ${node.device}`;
    for (const attr of node.attrs) if (deciding.has(attr[0])) key += ensure(spelled, attr, () => JSON.stringify(attr));
    return ensure(answers, key, () => answer(node));
  };
}

/** The editor holds the kernels of every configuration, and a header is for one build. */
function inDefaultBuild(op: TensorFlowOp): TensorFlowOp {
  return { ...op, kernels: withoutTests(op.kernels.filter(({ scope }) => scope.only?.includes("default") ?? true)) };
}

function choose(op: TensorFlowOp, node: GraphNode): KernelChoice {
  const choice = lookUp(op, node);
  if (choice.kind === "selected" || node.op !== REWRITTEN_OP) return choice;
  return { kind: "selected", pair: { op: node.op, className: "" }, device: "" };
}

function lookUp(op: TensorFlowOp, node: GraphNode): KernelChoice {
  const leftOut = (reason: string): KernelChoice => ({ kind: "left out", reason });
  const off = op.definition?.scope.off;
  if (!op.definition) return leftOut("neither the sources nor the catalog define its op");
  if (off !== undefined) return leftOut(`its op is defined only where ${off} holds`);
  const device = node.device === "" ? "CPU" : deviceTypeOf(node.device);
  if (device === undefined) {
    return leftOut(`its device ${JSON.stringify(node.device)} is not a name like "/device:CPU:0"`);
  }

  const query = { device, attrs: attrsOf(node, op) };
  const lookup = lookUpKernel(op.kernels, query);
  switch (lookup.outcome) {
    case "found": {
      const { kernel } = lookup;
      if (kernel.className === "") return leftOut("the catalog does not name the class of its kernel");
      return { kind: "selected", pair: { op: op.name, className: kernel.className }, kernel, device };
    }
    case "ambiguous":
      return leftOut(`several kernels match it: ${listed(lookup.kernels.map(({ className }) => className))}`);
    case "broken": {
      const open = placeholderOf(node, op);
      const cause = open ? `the function's caller gives its ${open}` : `its kernel cannot be chosen: ${lookup.reason}`;
      return leftOut(`${cause}; ${kernelsOnOffer(op)}`);
    }
    case "none": {
      const { catalog } = op;
      const isOutsideBuild = catalog && device !== "" && !catalog.devices.includes(device);
      const build = isOutsideBuild ? ` in the catalog, whose build has no ${device}` : "";
      return leftOut(`there is no ${wantedKernel(op, query)}${build}; ${kernelsOnOffer(op)}`);
    }
  }
}

/** With the op's defaults filled in. */
export function attrsOf(node: GraphNode, op: TensorFlowOp): Map<string, AttrValue> {
  const given = new Map(node.attrs.flatMap(([name, value]) => (value ? [[name, value] as const] : [])));
  const attrs = op.definition ? withDefaults(op.definition.opDef, given) : given;
  for (const [name, value] of node.attrs) if (!value) attrs.delete(name);
  return attrs;
}

/** An attr that chooses the kernel, and that the node leaves to its function's caller. */
export function placeholderOf(node: GraphNode, op: TensorFlowOp): string | undefined {
  return node.attrs.find(([name, value]) => !value && decidingAttrs(op).includes(name))?.[0];
}

function decidingAttrs(op: TensorFlowOp): string[] {
  return unique([...op.kernels.flatMap(({ constraints }) => constraints.map(({ attr }) => attr)), LABEL_ATTR]);
}

/** `CPU kernel for T = double`. */
export function wantedKernel(op: TensorFlowOp, { device, attrs }: Partial<KernelQuery>): string {
  const values = decidingAttrs(op).flatMap((name) => {
    const value = attrs?.get(name);
    return value ? [`${name} = ${showAttrValue(value)}`] : [];
  });
  const on = device === undefined ? "" : `${device || DEFAULT_DEVICE} `;
  return `${on}kernel${values.length > 0 ? ` for ${values.join(", ")}` : ""}`;
}

/** `the op has kernels on CPU (T: float, double) and GPU (T: half)`. */
export function kernelsOnOffer(op: TensorFlowOp): string {
  const places = groupBy(op.kernels, ({ device, label }) => (label ? `${device} with the label "${label}"` : device));
  const offers = [...places].map(([place, kernels]) => {
    const attrs = unique(kernels.flatMap(({ constraints }) => constraints.map(({ attr }) => attr)));
    const types = attrs.flatMap((attr) => {
      const constraining = kernels.filter(({ constraints }) => constraints.some((each) => each.attr === attr));
      const values = coveredTypes(constraining, attr, op.definition?.opDef);
      return values.length > 0 ? [{ attr, kind: "type" as const, values }] : [];
    });
    return types.length > 0 ? `${place} (${showTypes(types, op.definition?.opDef)})` : place;
  });
  return offers.length > 0 ? `the op has kernels on ${listed(offers)}` : "the op has no kernel at all";
}
