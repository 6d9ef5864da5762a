import { editableSpan } from "../../../../core/text/source-string";
import { spanKey } from "../../../../core/span";
import type { FunctionBody } from "../../../../syntax/python/modules/function-body";
import type { Expression } from "../../../../syntax/python/parse/ast";
import type { Call } from "../../../../syntax/python/reader";
import { callable, NONE, UNKNOWN, type PythonFunction, type Value } from "../../../../syntax/python/values/values";
import { gradientFunctions, gradientOverrides, gradients, UNREAD_GRADIENT, type Gradient } from "../../model/gradients";

export function registerGradient(call: Call): Value {
  const name = call.argument(0, "op_type")?.value;
  return callable((apply) => {
    const given = apply.argument(0)?.value ?? UNKNOWN;
    const written = given.kind === "function" ? given : undefined;
    const functionKey = written && spanKey(written.span);
    const op = addGradient(apply, name, {
      function: written?.name ?? "a function",
      functionKey,
      results: written && resultsOf(written),
    });
    if (op !== undefined && functionKey) apply.add(gradientFunctions, functionKey, { span: apply.place(name), op });
    return given;
  });
}

export function noGradient(call: Call): Value {
  addGradient(call, call.argument(0, "op_type")?.value, {});
  return NONE;
}

export function overrideGradients(call: Call): void {
  const map = call.argument(0, "op_type_map")?.value;
  const names = map?.kind === "dictionary" && !map.open ? map.entries.map(([, name]) => name) : [UNKNOWN];
  for (const name of names)
    call.add(gradientOverrides, name.kind === "string" ? name.text.value : "?", { span: call.span });
}

function addGradient(
  call: Call,
  name: Value | undefined,
  details: Pick<Gradient, "function" | "functionKey" | "results">,
) {
  if (name?.kind !== "string")
    return void call.unread(UNREAD_GRADIENT, "the gradient's name is computed at run time", name);
  const op = name.text.value;
  const text = call.text({ ...call.span, start: 0, end: Infinity });
  const spellings = ["'", '"'].reduce((sum, quote) => sum + text.split(quote + op + quote).length - 1, 0);
  call.add(gradients, op, {
    isNamedElsewhere: spellings > 1 || undefined,
    ...details,
    op,
    span: call.place(name),
    nameSpan: editableSpan(name.text),
    removal: call.removal(),
    guarded: call.tests().length > 0 || undefined,
  });
  return op;
}

function resultsOf(gradient: PythonFunction): Gradient["results"] {
  const body = gradient.decorated || gradient.isNested ? undefined : gradient.body();
  const parameter = gradient.signature()?.parameters[1];
  const incoming = parameter?.kind === "ordinary" ? parameter.name : undefined;
  return body?.returns().map(({ span, value }) => ({ span, count: value && countOf(value, incoming, body) }));
}

/** TensorFlow takes a list or a tuple for several gradients, and anything else for one. */
function countOf(value: Expression, incoming: string | undefined, body: FunctionBody): number | undefined {
  if (value.kind === "sequence") return value.items.some(({ spread }) => spread) ? undefined : value.items.length;
  const isTensor = (each: Expression): boolean =>
    each.kind === "name"
      ? each.name === incoming && body.holdsArgument(each.name, each.start)
      : each.kind === "operation" && /^[-+*/]$/.test(each.operator) && each.operands.some(isTensor);
  return isTensor(value) ? 1 : undefined;
}
