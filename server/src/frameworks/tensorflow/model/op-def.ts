import { specName, type DType } from "./dtypes";

/** TensorFlow's `OpDef` in protobuf's JSON mapping, without documentation. */
export interface OpDef {
  readonly name: string;
  readonly inputArg?: readonly ArgDef[];
  readonly outputArg?: readonly ArgDef[];
  readonly attr?: readonly AttrDef[];
  readonly deprecation?: { readonly version?: number; readonly explanation?: string };
  readonly isCommutative?: boolean;
  readonly isAggregate?: boolean;
  readonly isStateful?: boolean;
  readonly allowsUninitializedInput?: boolean;
  readonly isDistributedCommunication?: boolean;
}

export interface ArgDef {
  readonly name: string;
  readonly type?: DType;
  readonly typeAttr?: string;
  readonly numberAttr?: string;
  readonly typeListAttr?: string;
  readonly isRef?: boolean;
}

export interface AttrDef {
  readonly name: string;
  readonly type: AttrKind | `list(${AttrKind})`;
  readonly defaultValue?: AttrValueMessage;
  readonly allowedValues?: AttrValueMessage;
  readonly hasMinimum?: boolean;
  readonly minimum?: string;
}

/** The field of an `AttrValue` message that holds each kind of value. */
export const VALUE_FIELDS = {
  string: "s",
  int: "i",
  float: "f",
  bool: "b",
  type: "type",
  shape: "shape",
  tensor: "tensor",
  func: "func",
} as const;

export type AttrKind = keyof typeof VALUE_FIELDS;
export type ValueField = (typeof VALUE_FIELDS)[AttrKind];

export const ATTR_KINDS = Object.keys(VALUE_FIELDS) as readonly AttrKind[];

/** As the JSON mapping has it: strings in base64, integers in decimal. */
export type AttrValueMessage = { readonly [Field in ValueField]?: unknown } & {
  readonly list?: { readonly [Field in ValueField]?: readonly unknown[] };
};

/** A type by its enum name, a decoded string, a number or a boolean. */
export type AttrScalar = string | number | boolean;

/** An attr's value, as far as choosing a kernel needs it. */
export interface AttrValue {
  /** Absent for an empty list, which fits every kind. */
  readonly kind?: AttrKind;
  readonly isList: boolean;
  /** One for a value that is no list. Shapes, tensors and functions, which no kernel constrains, are JSON text. */
  readonly values: readonly AttrScalar[];
}

export function decodeAttrValue(message: AttrValueMessage): AttrValue {
  const { list } = message;
  for (const kind of ATTR_KINDS) {
    const field = VALUE_FIELDS[kind];
    const items = list ? list[field] : message[field] === undefined ? [] : [message[field]];
    if (items?.length) return { kind, isList: !!list, values: items.map((item) => decodeScalar(kind, item)) };
  }
  return { isList: true, values: [] };
}

function decodeScalar(kind: AttrKind, item: unknown): AttrScalar {
  if (typeof item === "object") return JSON.stringify(item);
  if (kind === "string") return Buffer.from(item as string, "base64").toString();
  return kind === "int" || kind === "float" ? Number(item) : (item as AttrScalar);
}

export function attrOf(opDef: OpDef, name: string): AttrDef | undefined {
  return opDef.attr?.find((attr) => attr.name === name);
}

/** `type` for both `type` and `list(type)`. */
export function kindOf(attr: AttrDef): AttrKind {
  return (isList(attr) ? attr.type.slice("list(".length, -1) : attr.type) as AttrKind;
}

export function isList(attr: AttrDef): boolean {
  return attr.type.startsWith("list(");
}

export function typeAttrsOf(opDef: OpDef): AttrDef[] {
  return (opDef.attr ?? []).filter((attr) => kindOf(attr) === "type");
}

export function argsOf(opDef: OpDef): ArgDef[] {
  return [...(opDef.inputArg ?? []), ...(opDef.outputArg ?? [])];
}

/** Undefined where any value will do. */
export function allowedValuesOf(attr: AttrDef): readonly AttrScalar[] | undefined {
  if (!attr.allowedValues) return undefined;
  return (attr.allowedValues.list?.type as readonly DType[] | undefined) ?? decodeAttrValue(attr.allowedValues).values;
}

/** A node's attrs, with the op's defaults for those that it leaves out. */
export function withDefaults(opDef: OpDef, attrs: ReadonlyMap<string, AttrValue>): Map<string, AttrValue> {
  const filled = new Map(attrs);
  for (const { name, defaultValue } of opDef.attr ?? []) {
    if (defaultValue && !filled.has(name)) filled.set(name, decodeAttrValue(defaultValue));
  }
  return filled;
}

/** As a spec spells it: `half`, `'SAME'`, `3`. */
export function showScalar(kind: AttrKind | undefined, value: AttrScalar): string {
  if (kind === "type") return specName(String(value));
  return kind === "string" ? `'${value}'` : String(value);
}

export function showAttrValue({ kind, isList, values }: AttrValue): string {
  const shown = values.map((value) => showScalar(kind, value)).join(", ");
  return isList ? `[${shown}]` : shown;
}
