import type { Unscoped } from "../../../core/fact";
import type { Call } from "../../../syntax/python/reader";
import { callable, itemsOf, truthOf, UNKNOWN, type Value } from "../../../syntax/python/values/values";
import { translations, UNREAD_TRANSLATION, type Translation } from "../model/facts";
import { callableTranslations } from "../model/callable-translations";
import { functionName } from "./functions";

const DEFAULT_OPSET = 18;

type Details = Omit<Unscoped<Translation>, "op" | "nameSpan">;

export function onnxImpl(call: Call): Value {
  const target = call.argument(0, "target")?.value;
  const flag = (name: string) => truthOf(call.argument(undefined, name)?.value ?? { kind: "none" });
  const opset = call.argument(undefined, "opset_introduced")?.value ?? { kind: "number", value: DEFAULT_OPSET };
  const [complex, isPrivate] = [flag("complex"), flag("private")];
  return callable((apply) => {
    const fn = apply.argument(0);
    if (!target || !fn || isPrivate) return fn?.value ?? UNKNOWN;
    if (opset.kind !== "number" || complex === undefined || isPrivate === undefined) {
      apply.unread(UNREAD_TRANSLATION, "an argument of onnx_impl is computed at run time", opset);
      return fn.value;
    }
    const details = { function: functionName(apply, fn), span: apply.place(target), introduced: opset.value, complex };
    for (const each of target.kind === "sequence" ? itemsOf(target) : [target]) translate(apply, each, details);
    return fn.value;
  });
}

export function exportModel(call: Call): Value {
  const table = call.keywords.get("custom_translation_table");
  if (!table || table.value.kind === "none") return UNKNOWN;
  if (table.value.kind !== "dictionary" || table.value.open) {
    call.unread(UNREAD_TRANSLATION, "the custom_translation_table is built at run time", table.value);
  }
  for (const [target, given] of table.value.kind === "dictionary" ? table.value.entries : []) {
    const span =
      (target.kind === "reference" ? (target.spans?.at(-2) ?? target.spans?.at(-1)) : undefined) ?? table.span;
    const refusal = given.kind === "sequence" ? "PyTorch 2.14 raises TypeError for a list of functions." : undefined;
    for (const fn of given.kind === "sequence" ? given.items : [given]) {
      const name = fn.kind === "function" || fn.kind === "reference" ? fn.name : "a function";
      translate(call, target, { span, function: name, refusal });
    }
  }
  return UNKNOWN;
}

function translate(call: Call, target: Value, details: Details): void {
  if (target.kind !== "reference" && target.kind !== "function") {
    return call.unread(UNREAD_TRANSLATION, "the target of an ONNX translation is computed at run time", target);
  }
  const [, namespace, name, overload] = /^torch\.(?:_ops\.)?ops\.(\w+)\.(\w+)(?:\.(\w+))?$/.exec(target.name) ?? [];
  if (target.kind === "function" || name === undefined || namespace === "higher_order") {
    return call.add(callableTranslations, target.name, { ...details, op: target.name });
  }
  const op = `${namespace}::${name}${overload ? `.${overload}` : ""}`;
  const refusal = overload
    ? details.refusal
    : "PyTorch raises TypeError for a target without an overload, such as .default.";
  call.add(translations, op, { ...details, op, refusal, nameSpan: target.spans?.at(overload ? -2 : -1) });
}
