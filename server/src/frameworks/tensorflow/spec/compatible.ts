// TensorFlow's `OpDefCompatible` (op_def_util.cc), with a reason for each refusal.
import { specName } from "../model/dtypes";
import {
  allowedValuesOf,
  attrOf,
  decodeAttrValue,
  kindOf,
  showScalar,
  type ArgDef,
  type AttrDef,
  type OpDef,
} from "../model/op-def";

/** Why a graph that fits the old OpDef may not fit the new one, as a clause. Undefined where every such graph does. */
export function incompatibility(old: OpDef, now: OpDef): string | undefined {
  const withoutDefault = now.attr?.find(({ name, defaultValue }) => !attrOf(old, name) && !defaultValue);
  return (
    old.attr?.map((attr) => attrChange(attr, attrOf(now, attr.name))).find((reason) => reason !== undefined) ??
    (withoutDefault && `the new attr ${withoutDefault.name} has no default`) ??
    argsChange("input", old, now) ??
    argsChange("output", old, now)
  );
}

function attrChange(old: AttrDef, now: AttrDef | undefined): string | undefined {
  if (!now) return `the attr ${old.name} is gone`;
  if (old.type !== now.type) return `${old.name} was ${old.type} and is ${now.type}`;
  const [allowed, allowedNow] = [allowedValuesOf(old), allowedValuesOf(now)];
  if (allowedNow && !allowed) return `${old.name} now allows only some values`;
  const dropped = allowed?.filter((value) => allowedNow?.includes(value) === false) ?? [];
  if (dropped.length > 0)
    return `${old.name} no longer allows ${dropped.map((value) => showScalar(kindOf(old), value)).join(", ")}`;
  const isHigher = now.hasMinimum && (!old.hasMinimum || BigInt(now.minimum ?? 0) > BigInt(old.minimum ?? 0));
  return isHigher ? `${old.name} must now be at least ${now.minimum ?? 0}` : undefined;
}

/** An input may be renamed and may stop being a reference. An output keeps its name, and may become a reference. */
function argsChange(role: "input" | "output", old: OpDef, now: OpDef): string | undefined {
  const [before = [], after = []] = [old, now].map((opDef) =>
    ((role === "input" ? opDef.inputArg : opDef.outputArg) ?? []).flatMap((arg) =>
      typesOf(arg, old, now).map((type) => ({ arg, text: role === "input" ? type : `${arg.name}: ${type}` })),
    ),
  );
  const [was, is] = [before, after].map((slots) => slots.map(({ text }) => text).join(", "));
  if (was !== is) return `its ${role}s were (${was}) and are (${is})`;
  const mustBeRef = role === "input" ? before : after;
  const changed = (role === "input" ? after : before).find(({ arg }, at) => arg.isRef && !mustBeRef[at]?.arg.isRef);
  return changed && `the ${role} ${changed.arg.name} is ${role === "input" ? "now" : "no longer"} a reference`;
}

/** What an argument comes to in an old graph, where each new attr has its default. */
function typesOf({ type, typeAttr = "", numberAttr, typeListAttr }: ArgDef, old: OpDef, now: OpDef): string[] {
  const defaultOf = (name: string) => decodeAttrValue(attrOf(now, name)?.defaultValue ?? {}).values;
  const typesNamed = (name: string) =>
    attrOf(old, name) ? [name] : defaultOf(name).map((value) => specName(String(value)));
  if (typeListAttr) return typesNamed(typeListAttr);
  const element = type ? specName(type) : typesNamed(typeAttr).join();
  if (!numberAttr) return [element];
  if (attrOf(old, numberAttr)) return [`${numberAttr} * ${element}`];
  return Array<string>(Math.min(Math.max(0, Number(defaultOf(numberAttr)[0] ?? 0)), MOST_REPEATS)).fill(element);
}

/** No op has this many arguments, so a longer list differs from the other side's just as surely. */
const MOST_REPEATS = 10_000;
