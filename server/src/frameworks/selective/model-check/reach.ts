// Finds the nodes that running a model needs. A SavedModel also holds functions that save and restore it, and others
// that Keras traced for training, none of which a call of its signatures runs.
import { groupBy } from "../../../core/collections";
import type { Graph, GraphNode } from "../model/graph";

export interface ReachedNode {
  readonly node: GraphNode;
  /** It is in a function with `jit_compile=True`, so XLA compiles it, whatever the device. */
  readonly isCompiled: boolean;
}

/** These run once, when the model is loaded. */
const LOADING_SIGNATURE = /^__saved_model_(init|train)_op$/;
const CHECKPOINT_FUNCTION = /^__inference__traced_(save|restore)_/;

/** Without the nodes that only call a function by its name. */
export function reachedNodes(graph: Graph): ReachedNode[] {
  const bodies = groupBy(graph.nodes, ({ inFunction }) => inFunction);
  const functions = new Set(graph.functions);

  const entered = new Set<string>();
  const pending = entryNodes(graph, bodies.get(undefined) ?? []).map((node) => ({ node, isCompiled: false }));
  const all: ReachedNode[] = [];
  for (const each of pending) {
    const { op, attrs, links } = each.node;
    if (!functions.has(op)) all.push(each);
    const isCompiled =
      each.isCompiled || attrs.some(([name, value]) => name === "_XlaMustCompile" && value?.values[0] === true);
    for (const callee of [op, ...(links?.functions ?? [])].filter((name) => functions.has(name))) {
      if (entered.has(`${isCompiled} ${callee}`)) continue;
      entered.add(`${isCompiled} ${callee}`);
      for (const node of bodies.get(callee) ?? []) pending.push({ node, isCompiled });
    }
  }
  return all;
}

export function callableSignatures({ signatures = [] }: Graph): NonNullable<Graph["signatures"]> {
  return signatures.filter(({ name }) => !LOADING_SIGNATURE.test(name));
}

function entryNodes(graph: Graph, outermost: readonly GraphNode[]): readonly GraphNode[] {
  const signatures = callableSignatures(graph);
  if (signatures.length === 0) {
    const isLibrary = outermost.length === 0 || graph.functions.some((name) => CHECKPOINT_FUNCTION.test(name));
    const isEntry = ({ inFunction }: GraphNode) => inFunction !== undefined && !CHECKPOINT_FUNCTION.test(inFunction);
    return isLibrary ? graph.nodes.filter(isEntry) : outermost;
  }
  const byName = groupBy(outermost, ({ name }) => name);
  const reached = new Set<GraphNode>();
  for (const { inputs, outputs } of signatures) {
    // A tensor that is fed is not computed.
    const fed = new Set(inputs.map(tensorName));
    const needed = new Set(outputs.map(tensorName));
    for (const tensor of needed) {
      for (const node of fed.has(tensor) ? [] : (byName.get(tensor.replace(/^\^|:\d+$/g, "")) ?? [])) {
        reached.add(node);
        for (const input of node.links?.inputs ?? []) needed.add(tensorName(input));
      }
    }
  }
  return outermost.filter((node) => reached.has(node));
}

/** `x` and `x:0` are one tensor. */
function tensorName(written: string): string {
  return written.replace(/:0$/, "");
}
