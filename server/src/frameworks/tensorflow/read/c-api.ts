import { unread, type FactSink } from "../../../core/fact";
import { editableSpan, type SourceString } from "../../../core/text/source-string";
import { spanOf, type Code, type TokenRange } from "../../../syntax/cpp/parse/code";
import { parseOperand, type Expression } from "../../../syntax/cpp/parse/expression";
import { flowAt } from "../../../syntax/cpp/parse/flow";
import { definitionOf, lookUp } from "../../../syntax/cpp/names/look-up";
import { DTYPES } from "../model/dtypes";
import { definitions, kernels, relays, unreadKey, type ArgumentName, type Constraint } from "../model/facts";
import { defineOp, type WrittenCall } from "../spec/written";
import { macroCallsOf, type MacroCall } from "../../../syntax/cpp/macro-calls";
import { readOrList } from "./site";
import { dtypesOf, isKnown, numberOf, stringOf, Unreadable, valuesOf } from "./values";

// The C API builds its records at run time. Only a builder that is filled in and registered in one straight run is read.

const NEW_OP = "TF_NewOpDefinitionBuilder";
const BUILDERS = [NEW_OP, "TF_NewKernelBuilder", "TF_NewAsyncKernelBuilder"];
/** The others keep the bodies of functions that fill in a builder which they are given. */
export const C_API_FUNCTIONS = [
  ...BUILDERS,
  ...["Attr", "Input", "Output"].map((part) => `TF_OpDefinitionBuilderAdd${part}`),
  ...["TypeConstraint", "HostMemory"].map((part) => `TF_KernelBuilder_${part}`),
];

/** The types that `AddTypeConstraint` in c/kernels.cc has a case for. */
const CONSTRAINABLE = DTYPES.slice(0, DTYPES.indexOf("DT_UINT64") + 1);

export function readCApi(code: Code, sink: FactSink): void {
  for (const site of macroCallsOf(code, BUILDERS)) {
    if (code.functionAround(site.from) < 0) continue;
    const isKernel = code.text(site.from) !== NEW_OP;
    if (isKernel && site.args[0] && !isKnown(site.args[0])) sink.add(relays, "", { span: spanOf(site) });
    const wrapper = site.args[0] && !isKnown(site.args[0]) ? wrapperAround(site) : undefined;
    if (wrapper !== undefined) {
      const fact = { span: spanOf(site), reason: `the uses of \`${wrapper}\` name its op`, countsUsesOf: wrapper };
      sink.add(unread, unreadKey(isKernel ? "kernel" : "definition"), fact, flowAt(code, site.from));
      continue;
    }
    readOrList(site, isKernel ? "kernel" : "definition", sink, site.args[0], (name) => {
      const base = { op: name.value, span: spanOf(site), nameSpan: editableSpan(name) };
      const flow = flowAt(code, site.from);
      if (isKernel) sink.add(kernels, name.value, { ...base, ...kernelOf(site) }, flow);
      else sink.add(definitions, name.value, { ...base, ...opOf(site, name) }, flow);
    });
  }
}

/** The class or function that a builder is made in, which a plug-in then uses once for each of its kernels. */
function wrapperAround({ code, from }: TokenRange): string | undefined {
  for (let open = code.parent(from); open >= 0; open = code.parent(open)) {
    for (let at = open - 1; code.text(open) === "{" && at >= 0 && !/^[;{}]$/.test(code.text(at)); at--)
      if (/^(class|struct)$/.test(code.text(at)) && /^([<{:]|final)$/.test(code.text(at + 2))) return code.text(at + 1);
  }
  const name = code.partner(code.functionAround(from) - 1) - 1;
  // A method's name is too common to count by.
  return code.isIdentifier(name) && code.text(name - 1) !== "::" ? code.text(name) : undefined;
}

interface CApiCall extends MacroCall {
  readonly name: string;
}

/** The calls that take the builder's variable, the last of them being `register`. */
function stepsOf({ code, from }: MacroCall, register: string): CApiCall[] {
  const variable = code.text(from - 1) === "=" ? code.text(from - 2) : "";
  const steps: CApiCall[] = [];
  for (const step of callsTaking(variable, code.range(from, code.tokens.length), code.parent(from))) {
    steps.push(...(step.name.startsWith("TF_") ? [step] : stepsInside(step)));
    if (step.name === register) return steps;
  }
  return refuseRun();
}

/** Each use of the variable in the range, which must be as an argument in a statement of the block itself. */
function* callsTaking(variable: string, { code, from, to }: TokenRange, block: number): Iterable<CApiCall> {
  for (const use of code.uses(variable)) {
    if (use < from || use >= to) continue;
    const start = code.parent(use) - 1;
    const isStatement = code.parent(start) === block && /^[;{}]$/.test(code.text(start - 1));
    const call = isStatement ? parseOperand(code, start) : undefined;
    if (call?.kind !== "call") return refuseRun();
    yield { code, from: start, to: call.to, name: code.text(start), args: call.args, calls: [] };
  }
}

/** What a function does that is given nothing but the builder. A body that was skipped looks empty. */
function stepsInside(step: CApiCall): CApiCall[] {
  const helper = step.args.length === 1 ? definitionOf(lookUp([step.name], step)) : undefined;
  const { body, parameters } = helper?.kind === "function" ? helper.signature : refuseStep(step);
  const builder = parameters[0]?.name;
  const steps = body && builder ? [...callsTaking(builder, body, body.from)] : [];
  return steps.length > 0 ? steps : refuseStep(step);
}

function refuseRun(): never {
  throw new Unreadable("its C API builder is filled in at run time");
}

function opOf(site: MacroCall, name: SourceString) {
  const steps = stepsOf(site, "TF_RegisterOpDefinition").slice(0, -1);
  const calls = steps.flatMap((step): WrittenCall[] => {
    const [, first, second] = step.args;
    const [, verb, method = ""] = /^TF_OpDefinitionBuilder(Add)?(\w+)$/.exec(step.name) ?? refuseStep(step);
    const span = spanOf(step);
    if (verb) return [{ method, span, text: stringOf(first) }];
    if (method === "Deprecated") return [{ method, span, version: numberOf(first), text: stringOf(second) }];
    if (method === "SetShapeInferenceFunction") return [{ method: "SetShapeFn", span }];
    return isTrue(first) ? [{ method, span }] : [];
  });
  return defineOp(name, calls);
}

function isTrue(expression: Expression | undefined): boolean {
  return valuesOf(expression).some((item) => "value" in item && Boolean(item.value));
}

function kernelOf(site: MacroCall) {
  const constraints: Constraint[] = [];
  const hostMemory: ArgumentName[] = [];
  let [className, label, priority] = ["", "", 0];
  for (const step of stepsOf(site, "TF_RegisterKernelBuilder")) {
    const [head, first, second] = step.args;
    if (step.name === "TF_RegisterKernelBuilder") className = stringOf(head).value;
    else if (step.name === "TF_KernelBuilder_Priority") priority = numberOf(first);
    else if (step.name === "TF_KernelBuilder_Label") label = stringOf(first).value;
    else if (step.name === "TF_KernelBuilder_HostMemory") {
      const name = stringOf(first);
      hostMemory.push({ name: name.value, nameSpan: editableSpan(name) });
    } else if (step.name === "TF_KernelBuilder_TypeConstraint") {
      const attr = stringOf(first);
      const values = dtypesOf(second);
      // For any other type the call only sets its status, and the kernel is registered without that constraint.
      if (values.every((type) => CONSTRAINABLE.includes(type)))
        constraints.push({ attr: attr.value, kind: "type", values, attrSpan: editableSpan(attr) });
    } else refuseStep(step);
  }
  return { device: stringOf(site.args[1]).value, constraints, hostMemory, className, label, priority };
}

function refuseStep({ name }: CApiCall): never {
  throw new Unreadable(`its C API builder is passed to \`${name}\``);
}
