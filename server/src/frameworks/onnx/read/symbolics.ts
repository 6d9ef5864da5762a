import { editableSpan, type SourceString } from "../../../core/text/source-string";
import { encloses, type Span } from "../../../core/span";
import type { Argument, Call } from "../../../syntax/python/reader";
import { callable, itemsOf, NONE, truthOf, UNKNOWN, type Value } from "../../../syntax/python/values/values";
import { refusedNames, symbolics, unreadKey, unregistrations, type Layer, type Symbolic } from "../model/facts";
import { publicRefusal, registryRefusal, withDefaultDomain } from "../model/names";
import { arityOfSymbolic, descriptorsOf, functionName } from "./functions";

const EXPORTER_MODULE = /\/torch\/onnx\/(.*\/)?symbolic_\w+\.py$/;

/** The parts of a registration, whichever form it has. */
interface Request {
  readonly name?: Argument;
  readonly opset?: Argument;
  /** It goes through `register_custom_op_symbolic` or its inverse. */
  readonly isPublic?: boolean;
}

interface Registration extends Request {
  readonly fn?: Argument;
  /** Undefined where it is decided at run time. */
  readonly layer: Layer | undefined;
  readonly form: Symbolic["form"];
  /** The function is a factory, and what it makes is registered. */
  readonly isFactory?: boolean;
}

export function onnxSymbolic(call: Call, layer = layerOf(call.argument(3, "custom"))): Value {
  const decorate = call.argument(2, "decorate")?.value;
  const request = { name: call.argument(0, "name"), opset: call.argument(1, "opset"), layer };
  return callable((apply) => {
    const fn = apply.argument(0, "func");
    register(apply, { ...request, fn, form: "decorator", isFactory: decorate && truthOf(decorate) !== false });
    return fn?.value ?? UNKNOWN;
  });
}

export function registerCustomOpSymbolic(call: Call): Value {
  const [name, fn, opset] = [
    call.argument(0, "symbolic_name"),
    call.argument(1, "symbolic_fn"),
    call.argument(2, "opset_version"),
  ];
  register(call, { name, fn, opset, layer: "custom", form: "call", isPublic: true });
  return NONE;
}

export function registryRegister(call: Call): Value {
  const [name, opset, fn] = [call.argument(0, "name"), call.argument(1, "opset"), call.argument(2, "func")];
  register(call, { name, fn, opset, layer: layerOf(call.argument(3, "custom")), form: "call" });
  return NONE;
}

export function unregisterCustomOpSymbolic(call: Call): Value {
  unregister(call, {
    name: call.argument(0, "symbolic_name"),
    opset: call.argument(1, "opset_version"),
    isPublic: true,
  });
  return NONE;
}

export function registryUnregister(call: Call): Value {
  const name = call.argument(0, "name");
  // The registry ignores a name that it does not hold, however malformed.
  if (name?.value.kind !== "string" || !registryRefusal(name.value.text.value)) {
    unregister(call, { name, opset: call.argument(1, "opset") });
  }
  return NONE;
}

function register(call: Call, registration: Registration): void {
  const { fn, layer, form, opset, isFactory } = registration;
  const target = fn && evaluate(call, registration);
  if (!target) return;
  if (!layer) return call.unread(unreadKey(target.op), "whether the symbolic is custom is decided at run time");
  const isOwn = call.isDirect() && opset !== undefined && encloses(call.span, opset.span);
  const removal = call.removal();
  const isDecorator = removal !== undefined && call.text(removal).startsWith("@");
  const isOwnSource = EXPORTER_MODULE.test(call.span.file);
  call.add(symbolics, target.op, {
    ...target,
    function: functionName(call, fn),
    removal,
    isOwnSource,
    layer,
    form,
    opsetSpan: isOwn ? opset.span : undefined,
    decorated: isDecorator && !isFactory && fn.value.kind === "function" ? fn.value.span : undefined,
    descriptors: isFactory ? undefined : descriptorsOf(fn.value),
    arity: isFactory ? undefined : arityOfSymbolic(fn.value),
  });
}

function unregister(call: Call, request: Request): void {
  const target = evaluate(call, request);
  if (!target) return;
  const { opsets, ...rest } = target;
  for (const opset of opsets) call.add(unregistrations, rest.op, { ...rest, opset });
}

/** Undefined where the name or an opset is unknown or refused, which is then recorded. */
function evaluate(call: Call, { name, opset, isPublic }: Request) {
  if (!name || !opset) return undefined;
  if (name.value.kind !== "string") {
    call.unread(unreadKey(), "the symbolic's name is computed at run time", name.value);
    return undefined;
  }
  const written = name.value.text;
  const span = call.place(name.value);
  const reason = isPublic ? publicRefusal(written.value) : registryRefusal(written.value);
  if (reason) {
    call.add(refusedNames, written.value, { span, written, reason });
    return undefined;
  }

  const op = isPublic ? withDefaultDomain(written.value) : written.value;
  const values = opset.value.kind === "number" ? [opset.value] : itemsOf(opset.value);
  const unknown = values.find((value) => value.kind !== "number");
  if (unknown) call.unread(unreadKey(op), `the opset of the symbolic for ${op} is computed at run time`, unknown);
  const opsets = values.flatMap((value) => (value.kind === "number" ? [value.value] : []));
  return opsets.length > 0 ? { span, op, nameSpan: nameSpanOf(written), opsets } : undefined;
}

function nameSpanOf(written: SourceString): Span | undefined {
  return editableSpan(written, written.value.indexOf("::") + 2);
}

function layerOf(custom: Argument | undefined): Layer | undefined {
  const isCustom = custom ? truthOf(custom.value) : false;
  return isCustom === undefined ? undefined : isCustom ? "custom" : "base";
}
