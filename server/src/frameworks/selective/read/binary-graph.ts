import { Root } from "protobufjs/light";
import { dtypeOfNumber } from "../../tensorflow/model/dtypes";
import {
  ATTR_KINDS,
  VALUE_FIELDS,
  type AttrKind,
  type AttrValue,
  type AttrScalar,
  type ValueField,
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

const one = (id: number, type: string) => ({ id, type });
const many = (id: number, type: string) => ({ id, type, rule: "repeated" });

/** Only the fields that choose a kernel. The decoder steps over all others, weights among them, without copying. */
const MESSAGES = {
  SavedModel: { fields: { metaGraphs: many(2, "MetaGraphDef") } },
  MetaGraphDef: { fields: { graphDef: one(2, "GraphDef") } },
  GraphDef: { fields: { node: many(1, "NodeDef"), library: one(2, "Library"), versions: one(4, "Skipped") } },
  Library: { fields: { function: many(1, "FunctionDef") } },
  FunctionDef: { fields: { signature: one(1, "Signature"), nodeDef: many(3, "NodeDef") } },
  Signature: { fields: { name: one(1, "string") } },
  NodeDef: {
    fields: { name: one(1, "string"), op: one(2, "string"), device: one(4, "string"), attr: many(5, "Attr") },
  },
  Attr: { fields: { key: one(1, "string"), value: one(2, "AttrValue") } },
  AttrValue: {
    oneofs: { field: { oneof: ["list", "placeholder", ...Object.values(VALUE_FIELDS)] } },
    fields: { list: one(1, "List"), ...valueFields(one), placeholder: one(9, "string"), func: one(10, "Function") },
  },
  List: { fields: { ...valueFields(many), func: many(9, "Function") } },
  Function: { fields: {} },
  Skipped: { fields: {} },
};

const MESSAGES_WITH_LINKS = {
  ...MESSAGES,
  MetaGraphDef: { fields: { ...MESSAGES.MetaGraphDef.fields, signatureDef: many(5, "NamedSignatureDef") } },
  NamedSignatureDef: { fields: { key: one(1, "string"), value: one(2, "SignatureDef") } },
  SignatureDef: { fields: { inputs: many(1, "NamedTensorInfo"), outputs: many(2, "NamedTensorInfo") } },
  NamedTensorInfo: { fields: { value: one(2, "TensorInfo") } },
  TensorInfo: { fields: { name: one(1, "string"), cooSparse: one(4, "CooSparse"), composite: one(5, "Composite") } },
  CooSparse: { fields: { values: one(1, "string"), indices: one(2, "string"), denseShape: one(3, "string") } },
  Composite: { fields: { components: many(2, "TensorInfo") } },
  FunctionDef: { fields: { ...MESSAGES.FunctionDef.fields, ret: many(4, "Result"), controlRet: many(6, "Result") } },
  Result: { fields: { value: one(2, "string") } },
  NodeDef: { fields: { ...MESSAGES.NodeDef.fields, input: many(3, "string") } },
  Function: { fields: { name: one(1, "string") } },
};

const SCHEMAS = {
  plain: Root.fromJSON({ nested: MESSAGES }),
  withLinks: Root.fromJSON({ nested: MESSAGES_WITH_LINKS }),
};

function valueFields(field: typeof one) {
  return {
    s: field(2, "bytes"),
    i: field(3, "int64"),
    f: field(4, "float"),
    b: field(5, "bool"),
    type: field(6, "int32"),
    shape: field(7, "Skipped"),
    tensor: field(8, "Skipped"),
  };
}

interface Messages {
  SavedModel: { metaGraphs: Messages["MetaGraphDef"][] };
  MetaGraphDef: { graphDef: GraphDef | null; signatureDef?: { key: string; value: SignatureDef | null }[] };
  GraphDef: GraphDef;
}

type SignatureDef = Record<"inputs" | "outputs", { value: TensorInfo | null }[]>;

interface TensorInfo {
  name: string;
  cooSparse: Record<"values" | "indices" | "denseShape", string> | null;
  composite: { components: TensorInfo[] } | null;
}

interface GraphDef {
  node: NodeDef[];
  library: { function: FunctionDef[] } | null;
  versions: object | null;
}

interface FunctionDef {
  signature: { name: string } | null;
  nodeDef: NodeDef[];
  ret?: { value: string }[];
  controlRet?: { value: string }[];
}

interface NodeDef {
  name: string;
  op: string;
  device: string;
  input?: string[];
  attr: { key: string; value: DecodedAttrValue | null }[];
}

interface DecodedAttrValue extends Record<ValueField, unknown> {
  /** Names the one that is set. */
  field?: string;
  list: Record<ValueField, unknown[]> | null;
}

/** Reads a SavedModel, a MetaGraphDef or a GraphDef. Undefined for bytes that are none of them, or are damaged. */
export function readBinaryGraph(bytes: Buffer, { withLinks }: GraphReadOptions = {}): Graph | undefined {
  const decode = <Name extends keyof Messages>(name: Name): Messages[Name][] => {
    try {
      return [SCHEMAS[withLinks ? "withLinks" : "plain"].lookupType(name).decode(bytes) as unknown as Messages[Name]];
    } catch {
      return [];
    }
  };
  // The bytes do not say which message they are, but taken for the wrong one they give no nodes with ops.
  return (
    graphOf(decode("SavedModel").flatMap(({ metaGraphs }) => metaGraphs)) ??
    graphOf(decode("MetaGraphDef")) ??
    graphOf(
      decode("GraphDef").map((graphDef) => ({ graphDef })),
      { mayBeEmpty: true },
    )
  );
}

function graphOf(metaGraphs: readonly Messages["MetaGraphDef"][], { mayBeEmpty = false } = {}): Graph | undefined {
  const graphs = metaGraphs.map(({ graphDef }) => graphDef);
  const functions = graphs.flatMap((graph) => graph?.library?.function ?? []);
  const nodes = [
    ...graphs.flatMap((graph) => graph?.node.map((node) => toNode(node)) ?? []),
    ...functions.flatMap(({ signature, nodeDef }) => nodeDef.map((node) => toNode(node, signature?.name ?? ""))),
  ];
  const isGraph = nodes.length > 0 ? nodes.every(({ op }) => /^\P{Cc}+$/u.test(op)) : mayBeEmpty && graphs[0]?.versions;
  if (!isGraph) return undefined;
  const signatures = metaGraphs.flatMap(({ signatureDef = [] }) => signatureDef).map(toSignature);
  const results = new Map(
    functions.map(({ signature, ret = [], controlRet = [] }) => [
      signature?.name ?? "",
      [...ret, ...controlRet].map(({ value }) => value),
    ]),
  );
  return { nodes, functions: functions.flatMap(({ signature }) => signature?.name ?? []), signatures, results };
}

function toSignature({ key, value }: { key: string; value: SignatureDef | null }): GraphSignature {
  const tensorsOf = (info: TensorInfo | null): string[] => {
    const { values = "", indices = "", denseShape = "" } = info?.cooSparse ?? {};
    const components = info?.composite?.components.flatMap(tensorsOf) ?? [];
    return [info?.name ?? "", values, indices, denseShape, ...components].filter(Boolean);
  };
  const tensors = (side: keyof SignatureDef) => value?.[side].flatMap((each) => tensorsOf(each.value)) ?? [];
  return { name: key, inputs: tensors("inputs"), outputs: tensors("outputs") };
}

function toNode({ name, op, device, attr, input }: NodeDef, inFunction?: string): GraphNode {
  const attrs = attr.map(({ key, value }): NodeAttr => [key, toValue(value)]);
  if (!input) return { name, op, device, inFunction, attrs };
  const named = attr.flatMap(({ value }) => value?.list?.func ?? value?.func ?? []) as { name: string }[];
  return { name, op, device, inFunction, attrs, links: { inputs: input, functions: named.map(({ name }) => name) } };
}

function toValue(message: DecodedAttrValue | null): AttrValue | null {
  if (message?.field === "placeholder") return null;
  for (const kind of ATTR_KINDS) {
    const field = VALUE_FIELDS[kind];
    if (message?.field === field) return attrValue(kind, [toScalar(kind, message[field])], false);
    const items = message?.list?.[field].map((item) => toScalar(kind, item));
    if (items?.length) return attrValue(kind, items, true);
  }
  return EMPTY_LIST;
}

function toScalar(kind: AttrKind, item: unknown): AttrScalar {
  if (kind === "type") return dtypeOfNumber(Number(item)) ?? `DT_${Number(item)}`;
  if (kind === "int") return Number(item);
  if (kind === "bool") return item === true;
  return Buffer.isBuffer(item) && item.length <= MAX_STRING_ATTR ? item.toString() : SKIPPED;
}
