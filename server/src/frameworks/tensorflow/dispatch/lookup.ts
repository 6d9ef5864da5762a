import { areRivals, isBuiltIn } from "../../../core/fact";
import { listed } from "../../../core/text/wording";
import { DEFAULT_DEVICE, isXlaBackend } from "../model/device";
import type { Constraint, TensorFlowKernel } from "../model/facts";
import { showAttrValue, showScalar, type AttrValue } from "../model/op-def";

/** The string attr by which a node asks for a kernel's label. */
export const LABEL_ATTR = "_kernel";

/** What TensorFlow chooses a kernel by. */
export interface KernelQuery {
  /** A device type. */
  readonly device: string;
  /** With the op's defaults filled in. */
  readonly attrs: ReadonlyMap<string, AttrValue>;
}

export type KernelLookup =
  /** `tied` match at one lower priority, which fails the lookup or not by the order of a hash table. */
  | { readonly outcome: "found"; readonly kernel: TensorFlowKernel; readonly tied: readonly TensorFlowKernel[] }
  | { readonly outcome: "none" }
  | { readonly outcome: "ambiguous"; readonly kernels: readonly TensorFlowKernel[] }
  /** A constraint that cannot be tested fails the whole lookup, even where another kernel fits. */
  | { readonly outcome: "broken"; readonly kernel: TensorFlowKernel; readonly reason: string };

/** TensorFlow's `FindKernelRegistration`. Kernels that never load together do not tie. */
export function lookUpKernel(kernels: readonly TensorFlowKernel[], query: KernelQuery): KernelLookup {
  const own = lookUpOn(query.device, kernels, query);
  return own.outcome === "none" && !isXlaBackend(query.device) ? lookUpOn(DEFAULT_DEVICE, kernels, query) : own;
}

function lookUpOn(device: string, kernels: readonly TensorFlowKernel[], query: KernelQuery): KernelLookup {
  const label = labelOf(query);
  const matches: TensorFlowKernel[] = [];
  for (const kernel of kernels) {
    if (kernel.device !== device || kernel.label !== label) continue;
    const miss = firstMiss(kernel, query);
    if (miss?.isFatal) return { outcome: "broken", kernel, reason: miss.explain() };
    if (!miss) matches.push(kernel);
  }
  const [best, ...rest] = matches.sort((a, b) => b.priority - a.priority);
  if (!best) return { outcome: "none" };
  // The fallback on DEFAULT kernels pays no heed to priority.
  const ignoresPriority = device !== query.device;
  const equals = rest.filter((other) => (ignoresPriority || other.priority === best.priority) && coexist(best, other));
  if (equals.length > 0) return { outcome: "ambiguous", kernels: [best, ...equals] };
  const ties = (a: TensorFlowKernel, b: TensorFlowKernel | undefined) =>
    b !== undefined && a.priority === b.priority && coexist(a, b);
  const tied = rest.filter((kernel, index) => ties(kernel, rest[index - 1]) || ties(kernel, rest[index + 1]));
  return { outcome: "found", kernel: best, tied };
}

function coexist(a: TensorFlowKernel, b: TensorFlowKernel): boolean {
  return (isBuiltIn(a) && isBuiltIn(b)) || areRivals(a, b);
}

/** Why a kernel is not the one that runs, as a clause. */
export function whyNot(kernel: TensorFlowKernel, query: KernelQuery, lookup: KernelLookup): string {
  if (!isForDevice(kernel, query)) return `it is for ${kernel.device}`;
  if (kernel.label !== labelOf(query)) {
    return kernel.label ? `it needs the label "${kernel.label}" in _kernel` : "it has no label";
  }
  const miss = firstMiss(kernel, query);
  if (miss) return miss.explain();
  if (lookup.outcome === "ambiguous" && lookup.kernels.includes(kernel)) return "it ties with another kernel";
  const winner = lookup.outcome === "found" ? lookup.kernel : lookup.outcome === "ambiguous" && lookup.kernels[0];
  if (!winner) return "it matches, but another kernel fails the lookup";
  if (winner.device !== kernel.device) return `${winner.device} has a kernel of its own`;
  if (winner.priority > kernel.priority) return `its priority ${kernel.priority} is below ${winner.priority}`;
  return "it is never loaded together with the chosen one";
}

export function isForDevice(kernel: TensorFlowKernel, { device }: Pick<KernelQuery, "device">): boolean {
  return kernel.device === device || (kernel.device === DEFAULT_DEVICE && !isXlaBackend(device));
}

/** How many of the kernel's constraints the call does not meet. */
export function countMisses({ constraints }: TensorFlowKernel, { attrs }: KernelQuery): number {
  return constraints.filter((constraint) => missOf(constraint, attrs.get(constraint.attr))).length;
}

function labelOf({ attrs }: KernelQuery): string {
  const label = attrs.get(LABEL_ATTR);
  return label?.kind === "string" && !label.isList ? String(label.values[0]) : "";
}

interface KernelMismatch {
  readonly isFatal: boolean;
  explain(): string;
}

/** Constraints are tested in the order written, and the first that does not hold ends the test. */
function firstMiss(kernel: TensorFlowKernel, query: KernelQuery): KernelMismatch | undefined {
  for (const constraint of kernel.constraints) {
    const miss = missOf(constraint, query.attrs.get(constraint.attr));
    if (miss) return miss;
  }
  return undefined;
}

function missOf({ attr, kind, values }: Constraint, given: AttrValue | undefined): KernelMismatch | undefined {
  if (values.length === 0) return { isFatal: true, explain: () => `its constraint on ${attr} has no values` };
  if (!given) return { isFatal: true, explain: () => `it constrains ${attr}, which the node does not have` };
  if ((given.kind ?? kind) !== kind || (given.isList && kind !== "type")) {
    return { isFatal: true, explain: () => `it constrains ${attr} as a ${kind}, but that is ${showAttrValue(given)}` };
  }
  if (given.values.every((value) => values.includes(value))) return undefined;
  const wanted = () =>
    listed(
      values.map((value) => showScalar(kind, value)),
      "or",
    );
  return { isFatal: false, explain: () => `it takes ${attr} = ${wanted()}, not ${showAttrValue(given)}` };
}
