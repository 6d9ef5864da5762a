import type { TextCursor } from "../../../core/framework";
import { CHAIN, aliasesIn, pathInOps } from "./op-aliases";
import { languageOf, mask, openCall, type OpenCall } from "../../../syntax/half-typed";

/** What belongs at a place in the text. */
export type CompletionSlot =
  | { readonly kind: "namespace" }
  /** A name without its overload. */
  | { readonly kind: "packet"; readonly namespace: string }
  | { readonly kind: "overload"; readonly packet: string }
  /** `name.overload`, in a namespace or in that of the library with this variable. */
  | { readonly kind: "op"; readonly namespace?: string; readonly library?: string }
  | { readonly kind: "qualified op"; readonly namespace?: string }
  | { readonly kind: "key"; readonly among: "cpp" | "python" | "dispatcher" | "backends" }
  | { readonly kind: "device"; readonly orKey?: boolean };

interface SlotAtCursor {
  readonly slot: CompletionSlot;
  /** Where the word that is being typed starts. */
  readonly start: number;
}

export function slotAt({ file, text, offset }: TextCursor): SlotAtCursor | undefined {
  const language = languageOf(file);
  if (language === undefined) return undefined;
  const before = text.slice(0, offset);
  if (language === "yaml") return yamlSlot(before, text);

  const { code, open } = mask(before, language);
  if (!open) {
    const start = offset - (/\w*$/.exec(code.slice(-200))?.[0].length ?? 0);
    const slot = language === "cpp" ? cppWordSlot(before, code, start) : pythonWordSlot(code, start);
    return slot && { slot, start };
  }
  const typed = before.slice(open.start + 1);
  const call = open.kind === "string" && /^[\w:.]*$/.test(typed) ? openCall(before, code, open.start) : undefined;
  const slot = call && (language === "cpp" ? cppStringSlot(call, before, code) : pythonStringSlot(call, before, text));
  if (!slot) return undefined;
  const [namespace, name] = typed.split("::");
  const isQualified = name !== undefined && (slot.kind === "op" || slot.kind === "qualified op");
  return { slot: isQualified ? { kind: "qualified op", namespace } : slot, start: open.start + 1 };
}

const OP_LISTS = /^(supported|autograd|full_codegen|symint|ir_gen)$/;

function yamlSlot(before: string, text: string): SlotAtCursor | undefined {
  const hasField = (name: string) => new RegExp(`^${name}:`, "m").test(text);
  if (!hasField("backend") || !hasField("cpp_namespace")) return undefined;
  const line = before.slice(before.lastIndexOf("\n") + 1);
  const [, field, typed] = /^(?:(backend):|\s*-) +["']?([\w.]*)$/.exec(line) ?? [];
  if (typed === undefined) return undefined;
  const start = before.length - typed.length;
  if (field) return { slot: { kind: "key", among: "backends" }, start };
  const list = [...before.matchAll(/^(\w+):/gm)].at(-1)?.[1] ?? "";
  return OP_LISTS.test(list) ? { slot: { kind: "op", namespace: "aten" }, start } : undefined;
}

function cppWordSlot(text: string, code: string, start: number): CompletionSlot | undefined {
  if (/\bDispatchKey\s*::\s*$/.test(code.slice(Math.max(0, start - 40), start))) return { kind: "key", among: "cpp" };
  const call = openCall(text, code, start);
  if (call?.current !== "" || !/^(STABLE_)?TORCH_LIBRARY_(IMPL|FRAGMENT)$/.test(call.callee)) return undefined;
  if (call.arguments.length === 0) return { kind: "namespace" };
  if (call.arguments.length > 1 || !call.callee.endsWith("IMPL")) return undefined;
  return { kind: "key", among: call.callee.startsWith("STABLE") ? "python" : "cpp" };
}

function cppStringSlot(call: OpenCall, text: string, code: string): CompletionSlot | undefined {
  if (call.arguments.length > 0 || call.current !== "") return undefined;
  if (call.callee.endsWith("findSchemaOrThrow")) return { kind: "qualified op" };
  const impl = call.callee === "TORCH_SELECTIVE_NAME" ? openCall(text, code, call.start) : call;
  const block = [...code.matchAll(/TORCH_LIBRARY\w*\s*\(\s*(\w+)\s*,(?:\s*\w+\s*,)?\s*(\w+)\s*\)\s*\{/g)].at(-1);
  if (!block || impl?.callee !== `${block[2]}.impl`) return undefined;
  const body = code.slice(block.index);
  if (body.split("{").length <= body.split("}").length) return undefined;
  return { kind: "op", namespace: block[1] };
}

function pythonWordSlot(code: string, start: number): CompletionSlot | undefined {
  const chain = new RegExp(String.raw`(${CHAIN})\s*\.\s*$`).exec(code.slice(Math.max(0, start - 200), start))?.[1];
  const path = chain === undefined ? undefined : pathInOps(chain, aliasesIn(code));
  if (!path || path.length > 2) return undefined;
  const [namespace, name] = path;
  if (namespace === undefined) return { kind: "namespace" };
  return name === undefined ? { kind: "packet", namespace } : { kind: "overload", packet: `${namespace}::${name}` };
}

const PYTHON_KEY: CompletionSlot = { kind: "key", among: "python" };
const QUALIFIED_OP: CompletionSlot = { kind: "qualified op" };
const DEVICE: CompletionSlot = { kind: "device" };

/** A function's parameters in order, with what each takes as a string. */
type Parameters = Readonly<Record<string, CompletionSlot | undefined>>;

/** Those of `torch.library`. */
const PARAMETERS = new Map<string, Parameters>([
  ["Library", { ns: { kind: "namespace" }, kind: undefined, dispatch_key: PYTHON_KEY }],
  ["_scoped_library", { ns: { kind: "namespace" }, kind: undefined, dispatch_key: PYTHON_KEY }],
  ["impl", { qualname: QUALIFIED_OP, types: { kind: "device", orKey: true } }],
  ["register_kernel", { op: QUALIFIED_OP, device_types: DEVICE }],
  ["register_autocast", { op: QUALIFIED_OP, device_type: DEVICE }],
  ["custom_op", { name: undefined, fn: undefined, device_types: DEVICE }],
  ["impl_abstract", { qualname: QUALIFIED_OP }],
  ...["register_fake", "register_autograd", "register_vmap", "register_torch_dispatch"].map(
    (name) => [name, { op: QUALIFIED_OP }] as const,
  ),
]);

function pythonStringSlot(call: OpenCall, before: string, text: string): CompletionSlot | undefined {
  if (!/^[[(]?[\s",]*$/.test(call.current)) return undefined;
  const parameters = parametersOf(call, before, text) ?? {};
  const name = call.keyword ?? Object.keys(parameters)[call.arguments.length] ?? "";
  return Object.hasOwn(parameters, name) ? parameters[name] : undefined;
}

function parametersOf(call: OpenCall, before: string, text: string): Parameters | undefined {
  const [name = "", receiver] = call.callee.split(".").toReversed();
  if (receiver === undefined || receiver === "library") {
    if (!/\btorch\b/.test(text)) return undefined;
    const [library] = call.arguments;
    const isOlderForm = name === "impl" && library !== undefined && /^[\w.]+$/.test(library);
    return isOlderForm
      ? { lib: undefined, name: opsOf(library, before), dispatch_key: PYTHON_KEY }
      : PARAMETERS.get(name);
  }
  if (name === "register") {
    const isDispatcher =
      receiver === "PythonDispatcher()" || madeBy("PythonDispatcher", receiver, before) !== undefined;
    return isDispatcher ? { dispatchKeys: { kind: "key", among: "dispatcher" } } : undefined;
  }
  if (name === "impl") return { op_name: opsOf(receiver, before), fn: undefined, dispatch_key: PYTHON_KEY };
  if (name === "fallback" && madeBy("Library", receiver, before) !== undefined)
    return { fn: undefined, dispatch_key: PYTHON_KEY };
  return name === "register_kernel" && /\btorch\b/.test(text) ? { device_types: DEVICE } : undefined;
}

function opsOf(variable: string, text: string): CompletionSlot {
  const library = variable.slice(variable.lastIndexOf(".") + 1);
  return { kind: "op", namespace: madeBy("Library", library, text) || undefined, library };
}

/** The first string argument, or nothing, of the last call of that class whose result the variable holds. */
function madeBy(className: string, variable: string, text: string): string | undefined {
  if (!/^\w+$/.test(variable)) return undefined;
  const argument = String.raw`\(\s*(?:["'](\w+)["'])?`;
  const assigned = String.raw`\b${variable}\s*(?::[^=\n]*)?=\s*[\w.]*\b${className}${argument}`;
  const scoped = String.raw`_scoped_library${argument}[^()]*\)\s+as\s+${variable}\b`;
  const last = [...text.matchAll(new RegExp(className === "Library" ? `${assigned}|${scoped}` : assigned, "g"))].at(-1);
  return last && (last[1] ?? last[2] ?? "");
}
