import type { Fact, OpFact, OpTopic, Topic } from "../../../core/fact";
import type { Span } from "../../../core/span";
import { describeEntry, describeNode } from "../editor/describe";
import type { GraphNode } from "./graph";
import type { ListEntry, OpsList } from "../read/ops-list";

export interface ListEntryFact extends OpFact, ListEntry {}

/** An ops list, keyed by its file. Its span is the opening bracket. */
export interface ListFile extends Fact, OpsList {}

/** A node of a text graph. One that calls a library function by name is about no op, and is no fact. */
export interface NodeFact extends OpFact, GraphNode {
  /** The op's name with its quotes. */
  readonly opSpan: Span;
  readonly damaged: boolean;
}

/** A text graph, keyed by its file. */
interface GraphFile extends Fact {
  /** The keys under which its nodes are found. */
  readonly ops: readonly string[];
  readonly functions: readonly string[];
  /** The graph version of the TensorFlow that wrote it, or 0. */
  readonly producer: number;
  readonly damaged: boolean;
}

export const entries: OpTopic<ListEntryFact> = {
  name: "selective/entry",
  family: "tensorflow",
  role: "reference",
  noun: "ops list line",
  label: (entry) => entry.className || "no kernel",
  describe: describeEntry,
};

export const nodes: OpTopic<NodeFact> = {
  name: "selective/node",
  family: "tensorflow",
  role: "reference",
  noun: "node",
  label: (node) => node.name,
  describe: describeNode,
};

export const listFiles: Topic<ListFile> = { name: "selective/list" };
export const graphFiles: Topic<GraphFile> = { name: "selective/graph" };
