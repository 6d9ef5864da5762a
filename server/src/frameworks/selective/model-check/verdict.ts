import { isBuiltIn, placeOf } from "../../../core/fact";
import type { ModelCall, ModelTarget, Verdict } from "../../../core/answers/model-check";
import type { Registry } from "../../../core/registry";
import { listed } from "../../../core/text/wording";
import { isForDevice, lookUpKernel, type KernelQuery } from "../../tensorflow/dispatch/lookup";
import { showTypes, whyUnknown } from "../../tensorflow/editor/table";
import { deviceTypeOf, isXlaBackend } from "../../tensorflow/model/device";
import { kernels as kernelTopic, type TensorFlowKernel } from "../../tensorflow/model/facts";
import {
  doubtOverBuiltIn,
  knowsKernelsOn,
  unreadKernelOfAnyOp,
  withoutTests,
  type TensorFlowOp,
} from "../../tensorflow/model/op";
import { showAttrValue, typeAttrsOf } from "../../tensorflow/model/op-def";
import { coveredTypes } from "../../tensorflow/model/support";
import { supportOf } from "../../xla/dispatch/table";
import { gatherXlaOp } from "../../xla/model/op";
import { attrsOf, REWRITTEN_OP } from "../dispatch/choice";
import type { GraphNode } from "../model/graph";

/** Outside any function, these become the arguments of what XLA compiles. */
const XLA_INPUT = /^(Placeholder|PlaceholderV2|VarHandleOp|Variable|VariableV2)$/;
/** XLA turns TensorFlow 1's control flow into `If` and `While` before it lowers anything. */
const DATAFLOW_CONTROL = /^(Switch|Merge|Enter|Exit|NextIteration|LoopCond|ControlTrigger)$/;

const MOST_TYPES_OFFERED = 8;

export interface CheckedNode extends GraphNode {
  /** Where it stands for an entry of an ops list: the class of the kernel that the entry names. */
  readonly listedClass?: string;
}

/** What one device has for an op. */
interface Offer {
  readonly device: string;
  readonly kernels: readonly TensorFlowKernel[];
  /** Why it may have other kernels, as a clause. */
  readonly doubt?: string;
}

/** Gives the verdict on each node of one op. */
export function judgeNode(op: TensorFlowOp, target: ModelTarget, registry: Registry): (node: CheckedNode) => Verdict {
  const { device } = target;
  if (!op.definition) return () => ({ how: "unknown", reason: "Neither the sources nor the catalog define it." });
  if (op.name === REWRITTEN_OP || (isXlaBackend(device) && DATAFLOW_CONTROL.test(op.name)))
    return () => ({ how: "decomposes", reason: "A graph pass replaces it with other ops." });

  const [offer, cpu] = [offerOf(op, device, registry), offerOf(op, "CPU", registry)];
  return (node) => {
    if (isXlaBackend(device) && node.inFunction === undefined && XLA_INPUT.test(op.name))
      return { how: "native", reason: "It becomes an argument of the compiled program." };
    const verdict = verdictOn(offer, op, node);
    if (verdict.how !== "raises" || device === "CPU" || isXlaBackend(device)) return verdict;
    if (verdictOn(cpu, op, node).how !== "native") return verdict;
    const isPinned = deviceTypeOf(node.device)?.toUpperCase() === "CPU";
    const placement = `Soft placement ${target.softPlacement ? "moves" : "would move"} it to the CPU.`;
    const move = isPinned ? "The graph places it on the CPU." : placement;
    return {
      ...verdict,
      how: isPinned || target.softPlacement ? "falls-back" : "raises",
      reason: `${verdict.reason} ${move}`,
    };
  };
}

/** The node's type attrs, with the op's defaults. */
export function typesOf(node: GraphNode, op: TensorFlowOp): ModelCall["attrs"] {
  const declared = op.definition && typeAttrsOf(op.definition.opDef).map(({ name }) => name);
  const types = [...attrsOf(node, op)].filter(
    ([name, { kind }]) => kind === "type" && (declared?.includes(name) ?? true),
  );
  return Object.fromEntries(
    types
      .sort(([a], [b]) => (declared ? declared.indexOf(a) - declared.indexOf(b) : a.localeCompare(b, "en")))
      .map(([name, { isList, values }]) => [name, isList ? values.map(String) : String(values[0])]),
  );
}

function offerOf(op: TensorFlowOp, device: string, registry: Registry): Offer {
  if (isXlaBackend(device)) {
    const { kernels, isSure } = supportOf(gatherXlaOp(op.name, registry), registry)(device);
    return { device, kernels, doubt: isSure ? undefined : whyUnknown(device, op) };
  }
  const isOnDevice = (kernel: TensorFlowKernel) => isForDevice(kernel, { device });
  const off = registry
    .getAnywhere(kernelTopic, op.name)
    .find((each) => each.scope.off !== undefined && isOnDevice(each));
  // A plug-in may take the name GPU for its device, which then has none of a CUDA build's kernels.
  const isTaken = device === "GPU" && doubtOverBuiltIn(registry) !== undefined;
  const isThere = (kernel: TensorFlowKernel) =>
    isOnDevice(kernel) && !(isTaken && isBuiltIn(kernel) && kernel.device === device);
  const doubts = [
    isTaken && "the plug-in chooses at run time what it registers",
    !knowsKernelsOn(op, device, registry) && whyUnknown(device, op),
    device !== "CPU" && unreadKernelOfAnyOp(registry) && "not every registration was read",
    off && `it has more kernels when ${off.scope.off} is set`,
  ];
  return {
    device,
    kernels: withoutTests(op.kernels).filter(isThere),
    doubt: doubts.find((each) => typeof each === "string"),
  };
}

function verdictOn({ device, kernels, doubt }: Offer, op: TensorFlowOp, node: CheckedNode): Verdict {
  const noun = isXlaBackend(device) ? "lowering" : "kernel";
  const found = (kernel: TensorFlowKernel): Verdict => {
    const whose = kernel.device === device ? `${device} has a ${noun} for it.` : `A ${kernel.device} kernel runs it.`;
    const only = kernel.scope.only ? ` That holds only in ${listed(kernel.scope.only)}.` : "";
    return { how: "native", reason: whose + only, link: placeOf(kernel) };
  };
  const named = kernels.find(({ className }) => className === node.listedClass);
  if (named) return found(named);

  const query = { device, attrs: attrsOf(node, op) };
  const open = node.attrs.flatMap(([name, value]) => (value ? [] : name));
  // An attr that the model leaves open rules out no kernel.
  const loosened = kernels.map((each) => ({
    ...each,
    constraints: each.constraints.filter(({ attr }) => !open.includes(attr)),
  }));
  const lookup = lookUpKernel(loosened, query);
  const deciding = open.filter((name) =>
    kernels.some(({ constraints }) => constraints.some(({ attr }) => attr === name)),
  );
  if (lookup.outcome !== "none" && deciding.length > 0)
    return { how: "unknown", reason: `Its ${noun} depends on ${listed(deciding)}, which the model leaves open.` };
  switch (lookup.outcome) {
    case "found":
      return found(lookup.kernel);
    case "ambiguous": {
      const reason = `${listed(lookup.kernels.map(({ className }) => className))} tie for it, so the call throws.`;
      return { how: "raises", reason, link: lookup.kernels.map(placeOf).find(Boolean) };
    }
    case "broken":
      return { how: "raises", reason: `Its ${noun} cannot be chosen: ${lookup.reason}.`, link: placeOf(lookup.kernel) };
    case "none":
      if (doubt) return { how: "unknown", reason: `No known ${noun} takes it, and ${doubt}.` };
      return { how: "raises", reason: lackOf(noun, loosened, query, op), link: kernels.map(placeOf).find(Boolean) };
  }
}

/** `CPU has no kernel for T = int16. It has T: half, float.` */
function lackOf(
  noun: string,
  kernels: readonly TensorFlowKernel[],
  { device, attrs }: KernelQuery,
  op: TensorFlowOp,
): string {
  const subject = isXlaBackend(device) ? "XLA" : device;
  if (kernels.length === 0) return `${subject} has no ${noun} for it.`;
  const opDef = op.definition?.opDef;
  for (const [attr, value] of attrs) {
    const isLimited =
      value.kind === "type" && kernels.some(({ constraints }) => constraints.some((each) => each.attr === attr));
    const values = isLimited ? coveredTypes(kernels, attr, opDef) : value.values;
    if (value.values.every((type) => values.includes(type))) continue;
    const offered =
      values.length > MOST_TYPES_OFFERED ? "" : ` It has ${showTypes([{ attr, kind: "type", values }], opDef)}.`;
    return `${subject} has no ${noun} for ${attr} = ${showAttrValue(value)}.${offered}`;
  }
  return `${subject} has no ${noun} for these attrs together.`;
}
