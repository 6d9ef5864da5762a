import type { AttrKind, AttrValue, AttrScalar } from "../../tensorflow/model/op-def";

/** What choosing kernels needs of a GraphDef, or of all the GraphDefs in a SavedModel. */
export interface Graph<Node extends GraphNode = GraphNode> {
  /** Those of every library function too, called or not. */
  readonly nodes: readonly Node[];
  readonly functions: readonly string[];
  /** Read only with `withLinks`. */
  readonly signatures?: readonly GraphSignature[];
  /** By function, the tensors that it returns and the nodes that it must run. Read only with `withLinks`. */
  readonly results?: ReadonlyMap<string, readonly string[]>;
}

export interface GraphReadOptions {
  /** Also read how the nodes hang together, which choosing kernels does not need. */
  readonly withLinks?: boolean;
}

/** A way to call a SavedModel, by the names of the tensors that are fed and fetched. */
export interface GraphSignature {
  readonly name: string;
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
}

export interface GraphNode {
  readonly name: string;
  readonly op: string;
  /** As written. Empty where the node names none. */
  readonly device: string;
  readonly attrs: readonly NodeAttr[];
  /** The library function that it is part of. */
  readonly inFunction?: string;
  /** Its inputs as written, and the functions that its attrs name. Read only with `withLinks`. */
  readonly links?: { readonly inputs: readonly string[]; readonly functions: readonly string[] };
}

/** The value is null for a placeholder, which each call of the node's function fills in. */
export type NodeAttr = readonly [name: string, value: AttrValue | null];

/** A string attr can hold a whole serialized model. No kernel is chosen by one longer than this. */
export const MAX_STRING_ATTR = 1000;

/** Stands for a value that is not read, since no kernel can be chosen by it. */
export const SKIPPED = "…";

export function attrValue(kind: AttrKind, values: readonly AttrScalar[], isList: boolean): AttrValue {
  return { kind, isList, values: isList && kind !== "type" ? [SKIPPED] : values };
}

export const EMPTY_LIST: AttrValue = { isList: true, values: [] };

/** `node "add" in function "body"`. */
export function mention({ name, inFunction }: GraphNode): string {
  return `node ${JSON.stringify(name)}${inFunction === undefined ? "" : ` in function ${JSON.stringify(inFunction)}`}`;
}
