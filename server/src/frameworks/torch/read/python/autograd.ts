import { spanKey } from "../../../../core/span";
import type { Call } from "../../../../syntax/python/reader";
import type { PythonFunction, Value } from "../../../../syntax/python/values/values";
import type { Site } from "../register";
import { formulas, registeredFunctions, type Formula, type WrittenFunction } from "./facts";
import { describeFunction } from "./kernel";
import { resultsOf } from "./kernel-body";

/** Keeps what the two functions of a `register_autograd` take and give. */
export function addFormula(op: string, site: Site, call: Call, backward: Value | undefined): void {
  const setup = call.keywords.get("setup_context")?.value;
  const [backwardFunction, setupFunction] = [backward, setup].map((value) => {
    const written = describeFunction(value);
    return value?.kind === "function" && written ? { value, written } : undefined;
  });
  site.sink.add(formulas, op, {
    span: site.span,
    backward: backwardFunction && { ...backwardFunction.written, results: resultsOf(backwardFunction.value) },
    setup: setupFunction && {
      ...setupFunction.written,
      unpackings: unpackingsIn(setupFunction.value, setupFunction.written),
    },
  });
  for (const each of [backwardFunction, setupFunction])
    if (each) site.sink.add(registeredFunctions, spanKey(each.written.nameSpan), { span: site.span, op });
}

/** Each `a, b = inputs`. */
function unpackingsIn(
  setup: PythonFunction,
  { parameters }: WrittenFunction,
): NonNullable<Formula["setup"]>["unpackings"] {
  const body = parameters.some(({ name }) => name === "inputs") ? setup.body() : undefined;
  return (body?.expressions(/=[\s(]*inputs\b/) ?? []).flatMap((expression) => {
    if (expression.kind !== "assignment" || expression.value.kind !== "name" || expression.value.name !== "inputs")
      return [];
    const [target] = expression.targets;
    if (target?.kind !== "sequence" || !body?.holdsArgument("inputs", expression.start)) return [];
    const names = target.items.filter(({ spread }) => !spread).length;
    return [{ span: body.span(expression), names, takesRest: names < target.items.length }];
  });
}
