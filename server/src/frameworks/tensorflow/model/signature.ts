import { unique } from "../../../core/collections";
import { inEnumOrder, specName, TYPE_CLASSES, type DType } from "./dtypes";
import {
  allowedValuesOf,
  decodeAttrValue,
  isList,
  kindOf,
  showAttrValue,
  showScalar,
  type ArgDef,
  type AttrDef,
  type OpDef,
} from "./op-def";

/** `Scale(x: T) -> (y: T)`, then a line for each attr. Every part reads as its spec would. */
export function signatureOf({ name, inputArg = [], outputArg = [], attr = [] }: OpDef): string {
  const head = `${name}(${inputArg.map(argSpec).join(", ")}) -> (${outputArg.map(argSpec).join(", ")})`;
  return [head, ...attr.map(attrSpec)].join("\n  ");
}

function argSpec({ name, type, typeAttr, typeListAttr, numberAttr, isRef }: ArgDef): string {
  const element = typeAttr ?? typeListAttr ?? specName(type ?? "");
  const item = numberAttr ? `${numberAttr} * ${element}` : element;
  return `${name}: ${isRef ? `Ref(${item})` : item}`;
}

export function attrSpec(attr: AttrDef): string {
  const base = baseSpec(attr);
  const minimum = attr.hasMinimum ? ` >= ${attr.minimum ?? 0}` : "";
  const value = attr.defaultValue && decodeAttrValue(attr.defaultValue);
  const shown = value && showAttrValue(value.kind === "type" ? { ...value, kind: undefined } : value);
  return `${attr.name}: ${isList(attr) ? `list(${base})` : base}${minimum}${shown ? ` = ${shown}` : ""}`;
}

function baseSpec(attr: AttrDef): string {
  const [kind, allowed] = [kindOf(attr), allowedValuesOf(attr)];
  if (!allowed) return kind;
  const members = kind === "type" && inEnumOrder(allowed as DType[]).join();
  const typeClass = [...TYPE_CLASSES].find(([, types]) => types.join() === members);
  return typeClass?.[0] ?? `{${unique(allowed.map((value) => showScalar(kind, value))).join(", ")}}`;
}
