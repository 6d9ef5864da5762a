import { ensure, uniqueBy } from "../../../core/collections";
import { expand, parseTextProto, type TextprotoProblem } from "../../../syntax/textproto/parser";
import {
  fieldsNamed,
  messagesNamed,
  scalarNamed,
  textNamed,
  textOf,
  type Field,
  type Message,
  type Offsets,
} from "../../../syntax/textproto/tree";
import { dtypeOfNumber } from "../../tensorflow/model/dtypes";
import {
  ATTR_KINDS,
  VALUE_FIELDS,
  type AttrKind,
  type AttrValue,
  type AttrScalar,
} from "../../tensorflow/model/op-def";
import {
  attrValue,
  EMPTY_LIST,
  MAX_STRING_ATTR,
  SKIPPED,
  type Graph,
  type GraphNode,
  type GraphReadOptions,
  type GraphSignature,
  type NodeAttr,
} from "../model/graph";

interface TextGraph extends Graph<TextNode> {
  /** Whether the text is a graph at all, and not some other message with a field called `node`. */
  readonly isGraph: boolean;
  /** From `versions`, or 0. */
  readonly producer: number;
  readonly problems: readonly TextprotoProblem[];
  /** The first of each name, among the fields that hold nodes or stand in one: a newer TensorFlow's, or typos. */
  readonly unknownFields: readonly Field[];
}

interface TextNode extends GraphNode {
  readonly range: Offsets;
  /** The op's name with its quotes. */
  readonly opRange?: Offsets;
  /** Its text is broken, so it may have a device or attrs that were not read. */
  readonly damaged: boolean;
}

/** What a node's own text says. */
interface NodeContent extends Pick<TextNode, "name" | "op" | "device" | "attrs" | "opRange" | "links"> {
  readonly isBroken: boolean;
  readonly unknownFields: readonly Field[];
}

const KIND_OF_FIELD = new Map<string, AttrKind>(ATTR_KINDS.map((kind) => [VALUE_FIELDS[kind], kind]));

const fieldNames = (names: string) => new Set(names.split(" "));
const OPAQUE = fieldNames(
  "tensor shape func debug_info experimental_debug_info experimental_type meta_info_def collection_def object_graph_def",
);
const OPAQUE_VALUES = fieldNames("tensor shape");
const OPAQUE_AND_ATTRS = new Set([...OPAQUE, "attr"]);
/** Attrs up to this length are mostly repeats, and are read once. */
const SHORT_ATTR = 200;
const GRAPH_FIELDS = fieldNames("node library versions version debug_info");
const LIBRARY_FIELDS = fieldNames("function gradient registered_gradients");
const FUNCTION_FIELDS = fieldNames("signature attr arg_attr resource_arg_unique_id node_def ret control_ret");
const NODE_FIELDS = fieldNames("name op input device attr experimental_debug_info experimental_type");

const OUTERMOST_FIELD = /(?:^\s*|[\r\n])(?:node|library|versions|graph_def|meta_info_def|meta_graphs)\s*(?::\s*)?[{<[]/;

export function isTextGraphFile(file: string): boolean {
  return /\.pbtxt$/i.test(file);
}

/** Whether text that starts so may be a GraphDef, a MetaGraphDef or a SavedModel. Comments alone leave it open. */
export function mayBeTextGraph(head: string): boolean {
  const code = head.replace(/#.*/g, "");
  return OUTERMOST_FIELD.test(code) || /^\s*(?:saved_model_schema_version\b|\w*\s*$)/.test(code);
}

/** Reads the text form of a SavedModel, a MetaGraphDef or a GraphDef, as far as it makes sense. */
export function readTextGraph(text: string, { withLinks }: GraphReadOptions = {}): TextGraph {
  const contents = new Map<number, NodeContent>();
  const attrOf = attrReader(text);
  const { root, problems } = parseTextProto(text, OPAQUE_AND_ATTRS, (name, message) => {
    const isNode = name === "node" || name === "node_def";
    if (isNode) contents.set(message.start, contentOf(message, attrOf, withLinks ? linksOf(message, text) : undefined));
    return isNode;
  });
  const metaGraphs = [root, ...messagesNamed(root, "meta_graphs")];
  const wrapped = metaGraphs.flatMap((meta) => messagesNamed(meta, "graph_def"));
  const graphs = wrapped.length > 0 ? wrapped : [root];
  const libraries = graphs.flatMap((graph) => messagesNamed(graph, "library"));
  const functions = libraries.flatMap((library) => messagesNamed(library, "function"));

  const unknownFields: Field[] = [];
  const noteUnknown = ({ fields }: Message, known: ReadonlySet<string>) => {
    for (const field of fields) if (!known.has(field.name)) unknownFields.push(field);
  };
  const nodesOf = (owner: Message, fieldName: string, inFunction?: string) =>
    owner.fields.flatMap(({ name, value, start, end }, index): TextNode[] => {
      const content = name === fieldName ? contents.get(value.start) : undefined;
      if (!content) return [];
      const { op, device, attrs, links, opRange, isBroken } = content;
      for (const field of content.unknownFields) unknownFields.push(field);
      // A brace too many ends a node early, which shows only further on.
      const endsEarly = problems.length > 0 && NODE_FIELDS.has(owner.fields[index + 1]?.name ?? "");
      return [
        {
          name: content.name,
          op,
          device,
          attrs,
          links,
          inFunction,
          range: { start, end },
          damaged: isBroken || endsEarly,
          opRange,
        },
      ];
    });
  for (const graph of graphs) noteUnknown(graph, GRAPH_FIELDS);
  for (const library of libraries) noteUnknown(library, LIBRARY_FIELDS);
  for (const body of functions) noteUnknown(body, FUNCTION_FIELDS);
  const nodes = [
    ...graphs.flatMap((graph) => nodesOf(graph, "node")),
    ...functions.flatMap((body) => nodesOf(body, "node_def", functionName(body))),
  ];

  const versions = graphs.flatMap((graph) => messagesNamed(graph, "versions"));
  return {
    nodes,
    // A missing brace can put the library anywhere.
    functions: (problems.length > 0 ? [parseTextProto(text, OPAQUE).root] : libraries).flatMap(functionNamesIn),
    signatures: withLinks ? metaGraphs.flatMap((meta) => messagesNamed(meta, "signature_def")).map(toSignature) : [],
    results: withLinks ? new Map(functions.map((body) => [functionName(body), resultsOf(body)])) : undefined,
    isGraph: nodes.length > 0 ? nodes.some(({ opRange }) => opRange) : versions.length > 0,
    producer: Number(textNamed(versions[0], "producer")) || 0,
    problems,
    unknownFields: uniqueBy(unknownFields, ({ name }) => name),
  };
}

function functionNamesIn(message: Message): string[] {
  return message.fields.flatMap(({ name, value }) => {
    if (value.kind !== "message") return [];
    return name === "signature" ? [textNamed(value, "name")] : functionNamesIn(value);
  });
}

function functionName(body: Message): string {
  return textNamed(messagesNamed(body, "signature")[0], "name");
}

function resultsOf(body: Message): string[] {
  return ["ret", "control_ret"].flatMap((name) => messagesNamed(body, name)).map((entry) => textNamed(entry, "value"));
}

function toSignature(entry: Message): GraphSignature {
  const tensorsIn = ({ fields }: Message): string[] =>
    fields.flatMap(({ name, value }) => {
      if (value.kind === "message")
        return /^(value|coo_sparse|composite_tensor|components)$/.test(name) ? tensorsIn(value) : [];
      return /(^|_tensor_)name$/.test(name) ? [textOf(value)] : [];
    });
  const tensors = (side: string) => messagesNamed(messagesNamed(entry, "value").at(-1), side).flatMap(tensorsIn);
  return { name: textNamed(entry, "key"), inputs: tensors("inputs"), outputs: tensors("outputs") };
}

function linksOf(node: Message, text: string): GraphNode["links"] {
  const values = messagesNamed(node, "attr")
    .filter(({ start, end }) => text.slice(start, end).includes("func"))
    .flatMap((attr) => messagesNamed(expand(text, attr, OPAQUE_VALUES), "value"));
  const named = [...values, ...values.flatMap((value) => messagesNamed(value, "list"))].flatMap((each) =>
    messagesNamed(each, "func"),
  );
  return {
    inputs: fieldsNamed(node, "input").flatMap(({ value }) => (value.kind === "message" ? [] : textOf(value))),
    functions: named.map((each) => textNamed(each, "name")),
  };
}

function contentOf(node: Message, attrOf: (attr: Message) => NodeAttr, links: GraphNode["links"]): NodeContent {
  const op = scalarNamed(node, "op");
  return {
    name: textNamed(node, "name"),
    op: op ? textOf(op) : "",
    device: textNamed(node, "device"),
    attrs: messagesNamed(node, "attr").map(attrOf),
    links,
    opRange: op?.kind === "string" ? { start: op.start, end: op.end } : undefined,
    isBroken: node.isBroken,
    unknownFields: node.fields.filter(({ name }) => !NODE_FIELDS.has(name)),
  };
}

/** For attrs that came back empty. */
function attrReader(text: string): (attr: Message) => NodeAttr {
  const known = new Map<string, NodeAttr>();
  const read = (attr: Message) => toAttr(expand(text, attr, OPAQUE));
  return (attr) =>
    attr.end - attr.start > SHORT_ATTR ? read(attr) : ensure(known, text.slice(attr.start, attr.end), () => read(attr));
}

function toAttr(attr: Message): NodeAttr {
  return [textNamed(attr, "key"), toValue(messagesNamed(attr, "value").at(-1))];
}

function toValue(message: Message | undefined): AttrValue | null {
  if (scalarNamed(message, "placeholder")) return null;
  const list = messagesNamed(message, "list").at(-1);
  const last = (list ?? message)?.fields.findLast(({ name }) => KIND_OF_FIELD.has(name));
  const kind = last && KIND_OF_FIELD.get(last.name);
  if (!kind) return EMPTY_LIST;
  const values = (list ? fieldsNamed(list, last.name) : [last]).map(({ value }) => toScalar(kind, value));
  return attrValue(kind, values, list !== undefined);
}

function toScalar(kind: AttrKind, value: Field["value"]): AttrScalar {
  if (value.kind === "message" || kind === "float" || value.end - value.start > MAX_STRING_ATTR) return SKIPPED;
  const text = textOf(value);
  if (kind === "type") return /^\d+$/.test(text) ? (dtypeOfNumber(Number(text)) ?? `DT_${text}`) : text;
  if (kind === "bool") return ["true", "True", "t", "1"].includes(text);
  return kind === "int" ? toInteger(text) : text;
}

function toInteger(word: string): AttrScalar {
  const value = parseInt(word, /^-?0\d/.test(word) ? 8 : undefined);
  return Number.isFinite(value) ? value : SKIPPED;
}
