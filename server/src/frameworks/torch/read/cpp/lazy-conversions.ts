import type { Edit } from "../../../../core/edit";
import type { FactSink } from "../../../../core/fact";
import { editableSpan } from "../../../../core/text/source-string";
import { spanOf, textOf, type Code } from "../../../../syntax/cpp/parse/code";
import { evaluate } from "../../../../syntax/cpp/names/constant";
import type { Declaration } from "../../../../syntax/cpp/parse/declaration";
import { nameOf, parseExpression, parseOperand, type Expression } from "../../../../syntax/cpp/parse/expression";
import { flowAt } from "../../../../syntax/cpp/parse/flow";
import { itemsIn } from "../../../../syntax/cpp/parse/lists";
import { definitionOf, lookUp } from "../../../../syntax/cpp/names/look-up";
import { parseDevice, type Device } from "../../model/device";
import { deviceTypeOf } from "../../model/keys";
import { lazyConversions } from "../../model/lazy-conversions";
import { DEFAULT_BACKEND_DEVICE, type BackendDevice } from "../../model/lazy-device";
import { ownSpan } from "./binding";
import { keyNamed, keyOf } from "./values";

export const LAZY_CONVERSIONS = ["atenDeviceToBackendDevice", "GetBackendDevice", "backendDeviceToAtenDevice"];

const MOST_STEPS = 16;

/** Finds the constant devices that are converted to or from a lazy backend's. */
export function readLazyConversions(code: Code, sink: FactSink): void {
  for (const name of LAZY_CONVERSIONS) {
    for (const at of code.uses(name)) {
      const call = code.text(at + 1) === "(" ? parseOperand(code, at, code.after(at + 1)) : undefined;
      const argument = call?.kind === "call" && call.args.length === 1 ? call.args[0] : undefined;
      if (!argument) continue;
      const isReverse = name === "backendDeviceToAtenDevice";
      const found = isReverse ? backendDeviceOf(argument) : deviceOf(argument);
      const fact = found && { ...found, span: spanOf(argument), function: name };
      if (fact) sink.add(lazyConversions, code.unit.file, fact, flowAt(code, at));
    }
  }
}

function deviceOf(argument: Expression): { device: Device; asLazy?: Edit } | undefined {
  const { args = [], shared } = constructorArguments(argument, "Device") ?? {};
  const [type, index] = args;
  if (!type || args.length > 2) return undefined;
  const device = deviceFrom(type, index);
  if (!device) return undefined;
  if (!shared) return { device, asLazy: typeAsLazy(type, device) };
  // A constant outside the function may have other users, so the argument changes in its place.
  const ordinal = device.index === undefined ? "" : `, ${device.index}`;
  const span = ownSpan(argument);
  return { device, asLazy: span && { span, text: `c10::Device(c10::kLazy${ordinal})` } };
}

function deviceFrom(typeArgument: Expression, indexArgument: Expression | undefined): Device | undefined {
  const text = evaluate(typeArgument);
  if (text.kind === "string") {
    const parsed = parseDevice(text.value.value);
    return "problem" in parsed ? undefined : parsed;
  }
  const type = deviceTypeOf(keyOf(typeArgument));
  const index = indexArgument && evaluate(indexArgument);
  if (type === undefined) return undefined;
  if (index?.kind === "number") return index.value < 0 ? { type } : { type, index: index.value };
  // Any other type throws whatever its index, but a lazy device's result depends on it.
  return index && type === "lazy" ? undefined : { type };
}

function typeAsLazy(type: Expression, device: Device): Edit | undefined {
  const isText = type.kind === "string";
  const span = isText ? editableSpan(type.value, 0, device.type.length) : ownSpan(type);
  return span && { span, text: isText ? "lazy" : "c10::kLazy" };
}

function backendDeviceOf(argument: Expression): { backendDevice: BackendDevice } | undefined {
  const args = constructorArguments(argument, "BackendDevice")?.args;
  if (args?.length === 0) return { backendDevice: DEFAULT_BACKEND_DEVICE };
  const ordinal = args?.[1] && evaluate(args[1]);
  return ordinal?.kind === "number"
    ? { backendDevice: { ...DEFAULT_BACKEND_DEVICE, ordinal: ordinal.value } }
    : undefined;
}

function variableNamed(name: Expression & { kind: "name" }): Declaration | undefined {
  // The value of `c10::kCPU` is known, even where its header is among the files.
  const declarations = keyNamed(name.path) === undefined ? lookUp(name.path, name) : [];
  return definitionOf(declarations) ?? declarations[0];
}

/** What a value of the class was made from, through variables and copies. Anything else is its own one argument. */
function constructorArguments(
  value: Expression,
  className: string,
): { args: readonly Expression[]; shared: boolean } | undefined {
  let [args, shared]: [readonly Expression[], boolean] = [[value], false];
  for (let step = 0; step < MOST_STEPS; step++) {
    const [only] = args;
    if (!only || args.length > 1) break;
    const variable = only.kind === "name" ? variableNamed(only) : undefined;
    if (only.kind === "call" && nameOf(only) === className) args = only.args;
    else if (only.kind === "braces" && (!only.type || nameOf(only.type) === className)) args = only.items;
    else if (variable?.kind !== "variable") break;
    else {
      const { code, from, initializer, type } = variable;
      const isLocal = code.functionAround(from) >= 0;
      if (!isLocal && !/\bconst/.test(textOf(code.range(Math.max(0, type.from - 2), type.to)))) return undefined;
      shared ||= !isLocal;
      const items =
        initializer && (code.text(initializer.from) === "(" ? itemsIn(code, initializer.from) : [initializer]);
      args = items?.map((item) => parseExpression(item)) ?? [];
    }
  }
  return { args, shared };
}
