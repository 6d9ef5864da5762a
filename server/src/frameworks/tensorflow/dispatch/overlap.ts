import { ensure } from "../../../core/collections";
import { nearestRival } from "../../../core/fact";
import { common, intersected } from "../model/constraints";
import type { Constraint, TensorFlowKernel } from "../model/facts";
import type { AttrScalar } from "../model/op-def";

/** Two kernels of one device and label that load together, and that some node would both match. */
export interface Overlap {
  readonly earlier: TensorFlowKernel;
  readonly later: TensorFlowKernel;
}

/** A kernel that overlaps thousands of others is paired with only so many of them. */
const MAX_PARTNERS = 64;

/** A trie with a level for each constrained attr. Kernels with equal constraints share a leaf. */
class TrieNode {
  readonly children = new Map<string, TrieNode>();
  readonly childrenByValue = new Map<AttrScalar, TrieNode[]>();
  readonly kernelsByPriority = new Map<number, TensorFlowKernel[]>();
}

const UNCONSTRAINED = "";
type TriePath = readonly (readonly AttrScalar[] | undefined)[];

/** Pairs each kernel with the nearest earlier rival of each set of constraints and priority. `kernels` are in load order. */
export function overlapsOf(kernels: readonly TensorFlowKernel[]): Overlap[] {
  if (arePlainlyApart(kernels)) return [];
  const attrs = new Set<string>();
  for (const kernel of kernels) for (const { attr } of kernel.constraints) attrs.add(attr);
  const levels = [...attrs];
  const roots = new Map<string, TrieNode>();
  const overlaps: Overlap[] = [];
  for (const later of kernels) {
    const constraints = intersected(later.constraints);
    if (constraints.some(({ values }) => values.length === 0)) continue;
    const path = levels.map((level) => constraints.find(({ attr }) => attr === level)?.values);
    const root = ensure(roots, `${later.device}\n${later.label}`, () => new TrieNode());
    const partners: TensorFlowKernel[] = [];
    collectRivals(root, path, 0, later, partners);
    for (const earlier of partners) overlaps.push({ earlier, later });
    ensure(leafFor(root, path).kernelsByPriority, later.priority, () => []).push(later);
  }
  return overlaps;
}

/** As for most ops: a device's kernels all allow one value of each of the same attrs, and no two the same ones. */
function arePlainlyApart(kernels: readonly TensorFlowKernel[]): boolean {
  const models = new Map<string, TensorFlowKernel>();
  const seen = new Set<string>();
  return kernels.every((kernel) => {
    const { device, constraints } = kernel;
    const model = ensure(models, device, () => kernel).constraints;
    const isPlain = ({ attr, values }: Constraint, at: number) => values.length === 1 && attr === model[at]?.attr;
    if (constraints.length !== model.length || !constraints.every(isPlain)) return false;
    return seen.size < seen.add(constraints.reduce((key, { values }) => `${key} ${values[0]}`, device)).size;
  });
}

function collectRivals(
  branch: TrieNode,
  path: TriePath,
  depth: number,
  kernel: TensorFlowKernel,
  found: TensorFlowKernel[],
): void {
  // Its own priority first, since that is a clash. Of the others, a few are enough to show an override.
  const [first, second, third] = branch.kernelsByPriority.values();
  for (const peers of new Set([branch.kernelsByPriority.get(kernel.priority), first, second, third])) {
    const rival = peers && nearestRival(peers, kernel);
    if (rival) found.push(rival);
  }
  const unconstrained = branch.children.get(UNCONSTRAINED);
  if (unconstrained) collectRivals(unconstrained, path, depth + 1, kernel, found);
  const sharing = path[depth]?.flatMap((value) => branch.childrenByValue.get(value) ?? []);
  for (const child of sharing ? new Set(sharing) : branch.children.values()) {
    if (found.length >= MAX_PARTNERS) return;
    if (child !== unconstrained) collectRivals(child, path, depth + 1, kernel, found);
  }
}

function leafFor(root: TrieNode, path: TriePath): TrieNode {
  return path.reduce((parent, values) => {
    return ensure(parent.children, values ? JSON.stringify(values) : UNCONSTRAINED, () => {
      const child = new TrieNode();
      for (const value of values ?? []) ensure(parent.childrenByValue, value, () => []).push(child);
      return child;
    });
  }, root);
}

/** What a node must have to match both kernels. */
export function sharedConstraints({ earlier, later }: Overlap): readonly Constraint[] {
  return intersected([...later.constraints, ...earlier.constraints]);
}

/** Whether every node that `narrow` matches is also matched by `wide`. */
export function subsumes(wide: TensorFlowKernel, narrow: TensorFlowKernel): boolean {
  const limits = intersected(narrow.constraints);
  return wide.constraints.every(({ attr, values }) => {
    const limit = limits.find((each) => each.attr === attr)?.values;
    return limit !== undefined && common(limit, values).length === limit.length;
  });
}
