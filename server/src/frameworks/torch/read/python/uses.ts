import type { FactSink } from "../../../../core/fact";
import { spanKey, type Span } from "../../../../core/span";
import type { Call } from "../../../../syntax/python/reader";
import type { Use, UseReader } from "../../../../syntax/python/uses/use";
import { truthOf, UNKNOWN, type Value } from "../../../../syntax/python/values/values";
import { splitOpName, withoutOverload } from "../../model/op-name";
import { compiledFunctions, NOT_NAMESPACES, uses } from "../../model/uses";
import { nameSpanOf } from "../register";
import { CustomOp } from "./custom-op/custom-op";

const COMPILE = "torch.compile";
const FUNCTIONALIZING = /^(inductor|aot_\w+|cudagraphs|openxla)$/;
const IN_OPS = /^torch\.(?:_ops\.)?ops\.(\w+)\.(\w+)(?:\.(\w+))?$/;
/** The attributes of a namespace and of a packet that are no op and no overload. */
const NOT_OPS = /^(name|_dir|__(name|dict|doc|file|class|module|getattr|getattribute|iter|dir|spec|path)__)$/;
const NOT_OVERLOADS =
  /^(op|overloads|op_overloads|_op|_dir|_schemas|_overload_names|_qualified_op_name|_has_torchbind_op_overload|__\w+__)$/;
const OPTIONAL =
  /version|hasattr|available|installed|\b_*(has|have|is|use|with)_\w+\b(?!\.)|_(ge|le|gt|lt|at_least)_|torch_?\d|\bdir\(|\.overloads\(|skip/i;
const AUTOGRAD_FUNCTION = /^class\s[^]*\(.*Function\b/m;

export const useReader: UseReader = {
  roots: ["torch.ops", "torch._ops.ops"],
  makers: ["custom_op(", "triton_op("],
  runners: [COMPILE],
  wants: (value) => usedName(value) !== undefined || (value.kind === "reference" && value.name === COMPILE),
  read(use, sink) {
    const name = usedName(use.value);
    if (name === undefined) readCompile(use, sink);
    else readUse(name, use, sink);
  },
};

/** As a `TorchUse` names it. */
export function usedName(value: Value): string | undefined {
  if (value instanceof CustomOp)
    return value.name.value.includes(".") ? value.name.value : `${value.name.value}.default`;
  const [, namespace, name, overload] = (value.kind === "reference" && IN_OPS.exec(value.name)) || [];
  if (namespace === undefined || name === undefined || NOT_NAMESPACES.test(namespace) || NOT_OPS.test(name)) return;
  if (overload === undefined) return `${namespace}::${name}`;
  return NOT_OVERLOADS.test(overload) ? undefined : `${namespace}::${name}.${overload}`;
}

function readUse(name: string, use: Use, sink: FactSink): void {
  const { value, span, form, within } = use;
  const isObject = value instanceof CustomOp;
  const [beforeLast, last] = isObject ? [] : use.nameSpans;
  const written = name.includes(".") ? beforeLast : last;
  const nameSpan = written === "computed" ? undefined : spelling(written, name, use);
  const surroundings = use.surroundings();
  const isOwn = !name.startsWith("aten::");
  sink.add(uses, withoutOverload(name), {
    span,
    name,
    nameSpan,
    isComputed: written === "computed" || undefined,
    form,
    call: isObject && value.isWrapped ? undefined : use.call,
    isCaught: use.isCaught() || undefined,
    isOptional: use.isRuledOut() || surroundings.some((header) => mayTestFor(name, header)) || undefined,
    within: isOwn && within ? spanKey(within) : undefined,
    isSure: (isOwn && use.isSure()) || undefined,
    isInAutogradFunction: (isOwn && surroundings.some((header) => AUTOGRAD_FUNCTION.test(header))) || undefined,
  });
}

/** Whether a test or decorator asks for a version or a feature, or has the op's name in a string, as `has_op("f")` does. */
function mayTestFor(name: string, header: string): boolean {
  const test = header.replace(/^\s*(def|class)\s[^]*/m, "");
  if (OPTIONAL.test(test)) return true;
  const op = splitOpName(name).name;
  if (test.startsWith("@") || !test.includes(op)) return false;
  const spelled = new RegExp(String.raw`["':.]${op}["'.]`);
  return (test.match(/"[^"]*"|'[^']*'/g) ?? []).some((text) => spelled.test(text));
}

/** In `self.op(x)`, the last attribute holds the op under a name of its own. */
function spelling(written: Span | undefined, name: string, { value }: Use): Span | undefined {
  const known = value.kind === "reference" ? value.spans?.at(name.includes(".") ? -2 : -1) : undefined;
  return written && known && spanKey(written) === spanKey(known) ? written : undefined;
}

function readCompile(use: Use, sink: FactSink): void {
  if (truthOf(use.keyword("disable") ?? { kind: "none" }) !== false) return;
  // Other backends, such as `eager` or a function, may run the traced graph as it is.
  const backend = use.keyword("backend");
  const isFunctionalizing = !backend || (backend.kind === "string" && FUNCTIONALIZING.test(backend.text.value));
  const compiler = { span: use.span, keepsMutations: !isFunctionalizing || undefined };
  for (const definition of use.reached()) sink.add(compiledFunctions, spanKey(definition), compiler);
}

/** A function whose first argument names an op, and that registers no kernel. An op object is a use by itself. */
export function nameOp(call: Call): Value {
  const given = call.argument(0, "op");
  const written = given?.value.kind === "string" ? given.value.text : undefined;
  if (given && written && /^\w+::\w+(\.\w+)?$/.test(written.value)) {
    const [name, nameSpan] = [written.value, nameSpanOf(written)];
    call.add(uses, withoutOverload(name), {
      span: given.span,
      name: name.includes(".") ? name : `${name}.default`,
      nameSpan,
      isComputed: !nameSpan || undefined,
      form: "mention",
      isCaught: call.tests().length > 0 || undefined,
    });
  }
  return UNKNOWN;
}
