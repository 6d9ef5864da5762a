import type { Unscoped } from "../../../core/fact";
import type { Call } from "../../../syntax/python/reader";
import { callable, itemsOf, truthOf, UNKNOWN, type Value } from "../../../syntax/python/values/values";
import { translations, UNREAD_TRANSLATION, type Translation } from "../model/facts";
import { callableTranslations } from "../model/callable-translations";
import { TORCHLIB_OPSET } from "../model/opsets";
import { exporterChoice } from "./exports";
import { functionName } from "./functions";

type Details = Omit<Unscoped<Translation>, "op" | "nameSpan">;

export function onnxImpl(call: Call): Value {
  const target = call.argument(0, "target")?.value;
  const flag = (name: string) => truthOf(call.argument(undefined, name)?.value ?? { kind: "none" });
  const opset = call.argument(undefined, "opset_introduced")?.value ?? { kind: "number", value: TORCHLIB_OPSET };
  const [complex, isPrivate] = [flag("complex"), flag("private")];
  return callable((apply) => {
    const fn = apply.argument(0);
    if (!target || !fn || isPrivate) return fn?.value ?? UNKNOWN;
    if (opset.kind !== "number" || complex === undefined || isPrivate === undefined) {
      apply.unread(UNREAD_TRANSLATION, "an argument of onnx_impl is computed at run time", opset);
      return fn.value;
    }
    const details = { function: functionName(apply, fn), span: apply.place(target), introduced: opset.value, complex };
    // PyTorch tests only a single target for being a packet.
    if (target.kind !== "sequence") translate(apply, target, details, "packet");
    else for (const each of itemsOf(target)) translate(apply, each, details, "unmatched");
    return fn.value;
  });
}

export function exportModel(call: Call): Value {
  const table = call.keywords.get("custom_translation_table");
  if (!table || table.value.kind === "none") return UNKNOWN;
  const exporter = exporterChoice(call.argument(undefined, "dynamo")?.value, call.keywords.get("fallback")?.value);
  const isIgnored = exporter === "torchscript";
  if (!isIgnored && (table.value.kind !== "dictionary" || table.value.open)) {
    call.unread(UNREAD_TRANSLATION, "the custom_translation_table is built at run time", table.value);
  }
  for (const [target, given] of table.value.kind === "dictionary" ? table.value.entries : []) {
    const span =
      (target.kind === "reference" ? (target.spans?.at(-2) ?? target.spans?.at(-1)) : undefined) ?? table.span;
    const refusal = isIgnored ? "ignored" : given.kind === "sequence" ? "list" : undefined;
    for (const fn of given.kind === "sequence" ? given.items : [given]) {
      const name = fn.kind === "function" || fn.kind === "reference" ? fn.name : "a function";
      translate(call, target, { span, function: name, exporter, refusal }, isIgnored ? "ignored" : "packet");
    }
  }
  return UNKNOWN;
}

function translate(call: Call, target: Value, details: Details, ifPacket: Translation["refusal"]): void {
  if (target.kind !== "reference" && target.kind !== "function") {
    return call.unread(UNREAD_TRANSLATION, "the target of an ONNX translation is computed at run time", target);
  }
  const [, namespace, name, overload] = /^torch\.(?:_ops\.)?ops\.(\w+)\.(\w+)(?:\.(\w+))?$/.exec(target.name) ?? [];
  if (target.kind === "function" || name === undefined || namespace === "higher_order") {
    return call.add(callableTranslations, target.name, { ...details, op: target.name });
  }
  const op = `${namespace}::${name}${overload ? `.${overload}` : ""}`;
  const refusal = overload ? details.refusal : ifPacket;
  call.add(translations, op, { ...details, op, refusal, nameSpan: target.spans?.at(overload ? -2 : -1) });
}
