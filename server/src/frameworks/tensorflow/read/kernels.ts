import type { FactSink } from "../../../core/fact";
import { editableSpan } from "../../../core/text/source-string";
import { spanOf, spelledSpan, type Code } from "../../../syntax/cpp/parse/code";
import { parseOperand, unchain, type MethodCall } from "../../../syntax/cpp/parse/expression";
import { flowAt } from "../../../syntax/cpp/parse/flow";
import { kernels, unreadKey, type ArgumentName, type Constraint, type TensorFlowKernel } from "../model/facts";
import { callSpanOf, listUnread } from "../../../syntax/cpp/macro-calls";
import { argumentOf, builderMacroCallsOf, readOrList, refuseMethod, registrationOf } from "./site";
import { demandsOf } from "./kernel-class";
import { ownBuildersIn } from "./look-alikes";
import { deviceOf, dtypeOf, dtypesOf, numberOf, stringOf, Unreadable, valuesOf } from "./values";

export const KERNEL_MACROS = ["REGISTER_KERNEL_BUILDER", "REGISTER_SYSTEM_KERNEL_BUILDER"];

export function readKernels(code: Code, sink: FactSink): void {
  for (const site of builderMacroCallsOf(code, KERNEL_MACROS)) {
    const { name, calls, className, chain } = site;
    readOrList(site, "kernel", sink, name, (op) => {
      const { span, nameSpan, via, statement, removal, chainEnd } = registrationOf(site, op, chain);
      const { device, constraints, hostMemory, label, priority, prioritySpan } = readBuilder(calls);
      const demands = demandsOf(site);
      // prettier-ignore
      const kernel = { op: op.value, span, nameSpan, via, statement, removal, chainEnd, device, constraints, hostMemory, label, priority, prioritySpan, className, demands };
      sink.add(kernels, op.value, kernel, flowAt(code, site.from));
    });
  }
  for (const start of ownBuildersIn(code)) {
    const chain = parseOperand(code, start);
    const { head, calls } = unchain(chain);
    const site = code.range(code.parent(start) - 1, code.after(code.parent(start)));
    readOrList(site, "kernel", sink, head.kind === "call" ? head.args[0] : undefined, (op) => {
      const kernel = {
        op: op.value,
        span: spanOf(site),
        nameSpan: editableSpan(op),
        ...readBuilder(calls),
        className: "",
      };
      sink.add(kernels, op.value, kernel, flowAt(code, site.from));
    });
  }
  for (const index of code.calls((name) => name.startsWith("TF_CALL_"))) {
    const text = code.text(index);
    if (code.functionAround(index) >= 0 || code.triggers.length === 0) continue;
    listUnread(
      code.range(index, code.after(index + 1)),
      unreadKey("kernel"),
      `the type family \`${text}\` was not found`,
      sink,
    );
  }
}

function readBuilder(
  calls: readonly MethodCall[],
): Pick<TensorFlowKernel, "device" | "constraints" | "hostMemory" | "label" | "priority" | "prioritySpan"> {
  const constraints: Constraint[] = [];
  const hostMemory: ArgumentName[] = [];
  let device = "";
  let label = "";
  let priority = 0;
  let prioritySpan: TensorFlowKernel["prioritySpan"];
  for (const call of calls) {
    const first = call.args[0];
    if (call.name === "Device") device = deviceOf(first);
    else if (call.name === "TypeConstraint") constraints.push(typeConstraintOf(call));
    else if (call.name === "AttrConstraint") constraints.push(attrConstraintOf(call));
    else if (call.name === "HostMemory") hostMemory.push(argumentOf(call));
    else if (call.name === "Label") label = stringOf(first).value;
    else if (call.name === "Priority") [priority, prioritySpan] = [numberOf(first), first && spelledSpan(first)];
    else refuseMethod(call);
  }
  if (device === "") throw new Unreadable("it names no device");
  return { device, constraints, hostMemory, label, priority, prioritySpan };
}

/** `TypeConstraint<T>("a")`, or `TypeConstraint("a", types)`. */
export function typeConstraintOf(call: MethodCall): Constraint {
  const name = stringOf(call.args[0]);
  const types = call.args[1];
  const type = call.typeArguments[0];
  const written = type ?? types;
  return {
    attr: name.value,
    kind: "type",
    values: type ? [dtypeOf(type)] : dtypesOf(types),
    attrSpan: editableSpan(name),
    valueSpan: written && spelledSpan(written),
    isTemplate: type !== undefined,
    callSpan: callSpanOf(call),
  };
}

function attrConstraintOf(call: MethodCall): Constraint {
  const name = stringOf(call.args[0]);
  const values = valuesOf(call.args[1]).map((item) => {
    if (item.kind === "string") return item.value.value;
    if (item.kind === "number" || item.kind === "boolean") return item.value;
    throw new Unreadable("AttrConstraint takes strings, integers or booleans");
  });
  const kind = typeof values[0] === "number" ? "int" : typeof values[0] === "boolean" ? "bool" : "string";
  return { attr: name.value, kind, values, attrSpan: editableSpan(name), callSpan: callSpanOf(call) };
}
