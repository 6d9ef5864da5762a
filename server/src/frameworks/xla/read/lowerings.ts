import type { FactSink } from "../../../core/fact";
import { spanOf, type Code } from "../../../syntax/cpp/parse/code";
import type { MethodCall } from "../../../syntax/cpp/parse/expression";
import { flowAt } from "../../../syntax/cpp/parse/flow";
import type { CppReader } from "../../../syntax/cpp/reader";
import { dependents, type Constraint } from "../../tensorflow/model/facts";
import { typeConstraintOf } from "../../tensorflow/read/kernels";
import { listBuildersOf } from "../../tensorflow/read/registrars";
import { callSpanOf, macroCallsOf } from "../../../syntax/cpp/macro-calls";
import { builderMacroCallsOf, readOrList, refuseMethod, registrationOf } from "../../tensorflow/read/site";
import { dtypesOf, stringOf, stringsOf } from "../../tensorflow/read/values";
import { backends, lowerings, type Lowering, type Setting } from "../model/facts";

const LOWERING = "REGISTER_XLA_OP";
const BACKEND = "REGISTER_XLA_BACKEND";
const BUILDER = "XlaOpRegistrationBuilder";
const FLAGS = ["CompilationOnly", "AllowResourceTypes", "AllowVariantTypes", "AllowStringType", "IsMetadataOp"];

export const cppReader: CppReader = {
  triggers: [LOWERING, BACKEND],
  localTriggers: [BUILDER],
  opaque: [LOWERING, BACKEND],
  read(code, sink) {
    readLowerings(code, sink);
    readBackends(code, sink);
    listBuildersOf(BUILDER, "lowering", code, sink);
  },
};

function readLowerings(code: Code, sink: FactSink): void {
  for (const site of builderMacroCallsOf(code, [LOWERING])) {
    const { name, calls, className, chain } = site;
    readOrList(site, "lowering", sink, name, (op) => {
      const registration = registrationOf(site, op, chain);
      const flow = flowAt(code, site.from);
      sink.add(dependents, op.value, { op: op.value, span: registration.span, nameSpan: registration.nameSpan }, flow);
      sink.add(lowerings, op.value, { ...registration, ...readBuilder(calls), className }, flow);
    });
  }
}

function readBuilder(calls: readonly MethodCall[]): Pick<Lowering, "devices" | "constraints" | "settings" | "label"> {
  const devices = new Set<string>();
  const constraints: Constraint[] = [];
  const settings: Setting[] = [];
  let label = "";
  for (const call of calls) {
    const [first] = call.args;
    if (call.name === "Device") for (const { value } of stringsOf(first)) devices.add(value);
    else if (call.name === "TypeConstraint") constraints.push(typeConstraintOf(call));
    else if (call.name === "Label") label = stringOf(first).value;
    else if (call.name === "CompileTimeConstantInput" || FLAGS.includes(call.name)) {
      const argument = first ? JSON.stringify(stringOf(first).value) : "";
      settings.push({ call: `${call.name}(${argument})`, callSpan: callSpanOf(call) });
    } else refuseMethod(call);
  }
  return { devices: [...devices], constraints, settings, label };
}

function readBackends(code: Code, sink: FactSink): void {
  for (const site of macroCallsOf(code, [BACKEND])) {
    readOrList(site, "backend", sink, site.args[0], ({ value: device }) => {
      let types;
      try {
        types = dtypesOf(site.args[1]);
      } finally {
        // A backend whose types are unknown still exists.
        sink.add(backends, device, { span: spanOf(site), types }, flowAt(code, site.from));
      }
    });
  }
}
