import { unique } from "../../../../../core/collections";
import type { SourceString } from "../../../../../core/text/source-string";
import { spanKey } from "../../../../../core/span";
import { listed } from "../../../../../core/text/wording";
import type { Argument, Call } from "../../../../../syntax/python/reader";
import { itemsOf, type PythonFunction, type Value } from "../../../../../syntax/python/values/values";
import { hasTensorArgument, isDispatchedOn, isMutated, isNamed, type Schema } from "../../../schema";
import { customOpProblems } from "../facts";
import type { Problem } from "./infer-schema";
import { appending, isEditable } from "../site";

export function refuseMissingMutations(call: Call, op: SourceString): void {
  const edit = appending(call, "mutates_args=()");
  const repairs = edit ? [{ title: "Add mutates_args=()", edit }] : [];
  report(call, { span: call.span, message: "mutates_args is not given", repairs }, op.value);
}

/** Beside a `schema=`, PyTorch wants `mutates_args` to name exactly what that marks. */
export function refuseOtherMutations(
  call: Call,
  mutates: Argument | undefined,
  schema: Schema | undefined,
  op: SourceString,
): void {
  const given = mutates && namesIn(mutates.value);
  if (!mutates || !given || !schema) return;
  const marked = schema.arguments.filter(isMutated).map(({ name }) => name);
  if (unique(given).sort().join() === marked.toSorted().join()) return;
  const text = `(${marked.map((name) => `"${name}"`).join(", ")}${marked.length === 1 ? "," : ""})`;
  const isSure = given.length === 0 || mutates.value.kind === "string";
  const repairs =
    isSure && isEditable(call, mutates.span)
      ? [{ title: `Change to ${text}`, edit: { span: mutates.span, text } }]
      : [];
  const message = `mutates_args must name exactly what the schema marks as written, ${listed(marked) || "which is nothing"}`;
  report(call, { span: mutates.span, message, repairs }, op.value);
}

/** PyTorch makes a set of the value, which for a string is a set of letters. */
function namesIn(value: Value): string[] | undefined {
  if (value.kind === "string") return [...value.text.value];
  const names = itemsOf(value).map((item) => (item.kind === "string" ? item.text.value : undefined));
  return names.every((name) => name !== undefined) ? names : undefined;
}

/** With `device_types` and no tensor, PyTorch chooses the kernel by an argument of this very name and type. */
export function refuseMissingDevice(call: Call, given: PythonFunction, schema: Schema, op: SourceString): void {
  const hasDevice = schema.arguments.some(({ name, type }) => name === "device" && isNamed(type, "Device"));
  if (hasDevice || hasTensorArgument(schema) || given.decorated) return;
  const message = "it has a kernel for a device type, but neither a tensor nor a parameter `device: torch.device`";
  report(call, { span: given.span, message, repairs: [] }, op.value);
}

export function refuseKeywordTensors(call: Call, given: PythonFunction, schema: Schema | undefined, op: SourceString) {
  for (const { name, type, keywordOnly } of given.decorated ? [] : (schema?.arguments ?? [])) {
    if (!keywordOnly || !isDispatchedOn(type)) continue;
    const span = given.signature()?.parameters.find((each) => each.name === name)?.nameSpan ?? given.span;
    report(call, { span, message: `${name} is a keyword-only tensor`, repairs: [] }, op.value);
  }
}

export function report(call: Call, problem: Problem, op: string | undefined): void {
  call.add(customOpProblems, spanKey(problem.span), { ...problem, op });
}
