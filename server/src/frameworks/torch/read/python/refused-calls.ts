// Arguments for which a function of `torch.library` raises, whatever else is registered.
import { replacing, type Fix } from "../../../../core/edit";
import { editableSpan } from "../../../../core/text/source-string";
import { spanKey, type Span } from "../../../../core/span";
import type { Argument, Call } from "../../../../syntax/python/reader";
import type { Value } from "../../../../syntax/python/values/values";
import { refusedCalls } from "./facts";
import { isCaught } from "./guards";
import { isEditable } from "./site";

const LIBRARY_KINDS = ["DEF", "FRAGMENT", "IMPL"];
const OP_OBJECT = /^torch\.(?:_ops\.)?ops\.\w+\.\w+(\.(?!__)\w+)?$/;
const KEY_ENUMERATOR = /^torch\.(?:_C\.)?DispatchKey\.(\w+)$/;
/** The device types that PyTorch knows and has no autocast for. Any other name may be a plug-in's. */
const WITHOUT_AUTOCAST = /^(meta|lazy|vulkan|hip|ve|fpga|mkldnn|opengl|opencl|ideep)$/;

/** `message` is a whole sentence without its full stop. Always true, so that a caller can return it. */
export function refuseCall(call: Call, span: Span, message: string, fixes: readonly Fix[] = []): true {
  const place = span.file === call.place().file ? span : call.place();
  if (!isCaught(call)) call.add(refusedCalls, spanKey(place), { span: place, message, fixes });
  return true;
}

export function refuseLibrary(call: Call, namespace: string | undefined, kind: Value | undefined): void {
  if (kind?.kind !== "string") return;
  const written = kind.text.value;
  if (!LIBRARY_KINDS.includes(written)) {
    const meant = LIBRARY_KINDS.find((each) => each === written.toUpperCase());
    const fixes = meant && call.isDirect() ? replacing(`Change to "${meant}"`, editableSpan(kind.text), meant) : [];
    refuseCall(call, call.span, `A library's kind is "DEF", "FRAGMENT" or "IMPL", not "${written}"`, fixes);
  } else if (namespace === "prim" && written !== "IMPL") {
    refuseCall(call, call.span, "The namespace prim is reserved");
  }
}

export function refuseAliasAnalysis(call: Call, given: Argument | undefined): void {
  const written = given?.value.kind === "string" ? given.value.text.value : "";
  if (given && !["", "FROM_SCHEMA", "CONSERVATIVE"].includes(written))
    refuseCall(call, given.span, `The second argument of define is an alias analysis, "FROM_SCHEMA" or "CONSERVATIVE"`);
}

/** `Library.impl` takes a name or one overload, a callable, and a key by its name. */
export function refusesImpl(
  call: Call,
  name: Value | undefined,
  kernel: Argument | undefined,
  key: Argument | undefined,
): boolean {
  if (name?.kind === "reference" && OP_OBJECT.test(name.name) && !OP_OBJECT.exec(name.name)?.[1])
    return refuseCall(
      call,
      call.span,
      "Library.impl takes a name or one overload such as .default, not a packet of overloads",
    );
  if (kernel?.value.kind === "none") return refuseNone(call, kernel);
  if (kernel?.value.kind === "string")
    return refuseCall(call, kernel.span, "The second argument of Library.impl is the kernel, not a string");
  const enumerator = key?.value.kind === "reference" ? KEY_ENUMERATOR.exec(key.value.name)?.[1] : undefined;
  if (!key || enumerator === undefined) return false;
  const fixes = replacing(
    `Change to "${enumerator}"`,
    isEditable(call, key.span) ? key.span : undefined,
    `"${enumerator}"`,
  );
  return refuseCall(call, key.span, "Library.impl takes a dispatch key as a string", fixes);
}

export function refuseNone(call: Call, kernel: Argument): true {
  return refuseCall(
    call,
    call.text(call.span).startsWith("@") ? call.span : kernel.span,
    "The kernel is None. As a decorator, torch.library.impl returns None in place of its function; give it a list of devices instead",
  );
}

/** `torch.library.impl` and `define` split their first argument as a string. */
export function refusesOpObject(call: Call, name: Value | undefined, api: string): boolean {
  if (name?.kind !== "reference" || !OP_OBJECT.test(name.name)) return false;
  return refuseCall(call, call.span, `torch.library.${api} takes the op's name as a string, not an op object`);
}

/** The `register_…` functions take an overload too. */
export function refusesPacket(call: Call, name: Value | undefined, api: string): boolean {
  if (name?.kind !== "reference" || !OP_OBJECT.test(name.name) || OP_OBJECT.exec(name.name)?.[1]) return false;
  return refuseCall(call, call.span, `${api} takes a name or one overload such as .default, not a packet of overloads`);
}

export function refusesAutocastDevice(call: Call, device: Argument | undefined): boolean {
  if (device?.value.kind === "sequence")
    return refuseCall(call, device.span, "register_autocast takes one device type, not a list");
  if (device?.value.kind !== "string" || !WITHOUT_AUTOCAST.test(device.value.text.value)) return false;
  return refuseCall(call, device.span, `The device type ${device.value.text.value} has no autocast`);
}

/** Several functions of `torch.library` take their first arguments by position only. */
export function refusesKeywords(call: Call, api: string, positionalOnly: readonly string[]): boolean {
  const keyword = positionalOnly.find((name) => call.keywords.has(name));
  return (
    keyword !== undefined && refuseCall(call, call.span, `${api} takes ${keyword} only by position, not as ${keyword}=`)
  );
}
