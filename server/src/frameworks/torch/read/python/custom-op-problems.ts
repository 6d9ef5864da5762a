import type { SourceString } from "../../../../core/source-string";
import { spanKey } from "../../../../core/span";
import type { Call } from "../../../../syntax/python/reader";
import type { PythonFunction } from "../../../../syntax/python/values/values";
import { hasTensorArgument, isDispatchedOn, isNamed, type Schema } from "../../schema";
import { customOpProblems } from "./facts";
import type { Problem } from "./infer-schema";
import { appending } from "./site";

export function refuseMissingMutations(call: Call, op: SourceString): void {
  const edit = appending(call, "mutates_args=()");
  const repairs = edit ? [{ title: "Add mutates_args=()", edit }] : [];
  report(call, { span: call.span, message: "mutates_args is not given", repairs }, op.value);
}

/** With `device_types` and no tensor, PyTorch chooses the kernel by an argument of this very name and type. */
export function refuseMissingDevice(call: Call, given: PythonFunction, schema: Schema, op: SourceString): void {
  const hasDevice = schema.arguments.some(({ name, type }) => name === "device" && isNamed(type, "Device"));
  if (hasDevice || hasTensorArgument(schema) || given.decorated) return;
  const message = "it has device_types, but neither a tensor nor a parameter `device: torch.device`";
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
