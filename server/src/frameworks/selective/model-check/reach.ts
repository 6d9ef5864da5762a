// Finds the nodes that running a model needs. A SavedModel also holds functions that save and restore it, and others
// that Keras traced for training, none of which a call of its signatures runs.
import { groupBy, unique } from "../../../core/collections";
import type { Graph, GraphNode } from "../model/graph";

export interface ReachedNode {
  readonly node: GraphNode;
  /** XLA compiles it, as it does a function with `jit_compile=True` on any device. */
  readonly isCompiled: boolean;
}

/** These run once, when the model is loaded. */
const LOADING_SIGNATURE = /^__saved_model_(init|train)_op$/;
const CHECKPOINT_FUNCTION = /^__inference__traced_(save|restore)_/;

/** Without the nodes that only call a function by its name. With `isCompiled`, XLA compiles the whole model. */
export function reachedNodes(graph: Graph, isCompiled: boolean, isStateful: (op: string) => boolean): ReachedNode[] {
  const bodies = groupBy(graph.nodes, ({ inFunction }) => inFunction);
  const functions = new Set(graph.functions);
  // TensorFlow places every node of a function before it drops those that nothing uses. XLA drops them first.
  const nodesOf = (name: string, isCompiled: boolean): ReachedNode[] => {
    const body = bodies.get(name) ?? [];
    const roots = [
      ...(graph.results?.get(name) ?? []),
      ...body.flatMap((node) => (isStateful(node.op) ? node.name : [])),
    ];
    return (isCompiled && roots.length > 0 ? neededFor(roots, [], body) : body).map((node) => ({ node, isCompiled }));
  };

  const reached = entryNodes(graph, bodies.get(undefined) ?? []).map((node) => ({ node, isCompiled }));
  const entered = new Set<string>();
  for (const { node, isCompiled } of reached) {
    const compiles =
      isCompiled || node.attrs.some(([name, value]) => name === "_XlaMustCompile" && value?.values[0] === true);
    for (const callee of [node.op, ...(node.links?.functions ?? [])]) {
      if (!functions.has(callee) || entered.has(`${compiles} ${callee}`)) continue;
      entered.add(`${compiles} ${callee}`);
      for (const each of nodesOf(callee, compiles)) reached.push(each);
    }
  }
  return reached.filter(({ node }) => !functions.has(node.op));
}

export function callableSignatures({ signatures = [] }: Graph): NonNullable<Graph["signatures"]> {
  return signatures.filter(({ name }) => !LOADING_SIGNATURE.test(name));
}

function entryNodes(graph: Graph, outermost: readonly GraphNode[]): readonly GraphNode[] {
  const signatures = callableSignatures(graph);
  if (signatures.length > 0)
    return unique(signatures.flatMap(({ inputs, outputs }) => neededFor(outputs, inputs, outermost)));
  const isLibrary = outermost.length === 0 || graph.functions.some((name) => CHECKPOINT_FUNCTION.test(name));
  if (!isLibrary) return outermost;
  // With nothing to start from, each function is called as by a node of its name.
  const called = new Set(
    graph.nodes.flatMap(({ op, links, inFunction }) =>
      inFunction === undefined ? [] : [op, ...(links?.functions ?? [])],
    ),
  );
  const entries = graph.functions.filter((name) => !CHECKPOINT_FUNCTION.test(name) && !called.has(name));
  return entries.map((name) => ({ name, op: name, device: "", attrs: [] }));
}

/** The nodes that compute these tensors, in their written order. A tensor that is fed is not computed. */
function neededFor(tensors: readonly string[], fed: readonly string[], nodes: readonly GraphNode[]): GraphNode[] {
  const byName = groupBy(nodes, ({ name }) => name);
  const given = new Set(fed.map(tensorName));
  const wanted = new Set(tensors.map(tensorName));
  const needed = new Set<GraphNode>();
  for (const tensor of wanted) {
    for (const node of given.has(tensor) ? [] : (byName.get(tensor.replace(/^\^|:.*/g, "")) ?? [])) {
      if (!needed.has(node)) for (const input of node.links?.inputs ?? []) wanted.add(tensorName(input));
      needed.add(node);
    }
  }
  return nodes.filter((node) => needed.has(node));
}

/** `x` and `x:0` are one tensor. */
function tensorName(written: string): string {
  return written.replace(/:0$/, "");
}
