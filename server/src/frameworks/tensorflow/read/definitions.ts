import type { FactSink } from "../../../core/fact";
import { editableSpan, type SourceString } from "../../../core/text/source-string";
import { spanOf, type Code } from "../../../syntax/cpp/parse/code";
import type { MethodCall } from "../../../syntax/cpp/parse/expression";
import { flowAt } from "../../../syntax/cpp/parse/flow";
import { definitions, unreadKey } from "../model/facts";
import { SPEC_METHODS } from "../spec/definition";
import { defineOp, type WrittenCall } from "../spec/written";
import { shimCall } from "./shim";
import { callSpanOf, listUnread, macroCallsOf, type MacroCall } from "../../../syntax/cpp/macro-calls";
import { readOrList, refuseMethod, registrationOf } from "./site";
import { numberOf, stringOf, stringsOf, Unreadable } from "./values";

const CHAIN_MACROS = ["REGISTER_OP", "REGISTER_SYSTEM_OP"];
const SHIM_MACRO = "REGISTER_TF_OP_SHIM";
export const DEFINITION_MACROS = [...CHAIN_MACROS, SHIM_MACRO];

export function readDefinitions(code: Code, sink: FactSink): void {
  for (const site of macroCallsOf(code, [SHIM_MACRO])) readShim(site, sink);
  for (const site of macroCallsOf(code, CHAIN_MACROS)) {
    // Other libraries have a REGISTER_OP too, which takes more than a name.
    if (site.args.length !== 1) continue;
    readOrList(site, "definition", sink, site.args[0], (name) => {
      const calls = site.calls.map((call) => {
        try {
          return readCall(call);
        } catch (error) {
          if (!(error instanceof Unreadable)) throw error;
          return call.name === "Doc" || call.name === "Deprecated"
            ? { method: call.name, span: spanOf(call) }
            : unreadSpec(site, name, error.message, sink);
        }
      });
      if (code.text(site.to) !== ";")
        calls.push(unreadSpec(site, name, "its chain of calls goes on in a way that is not understood", sink));
      sink.add(
        definitions,
        name.value,
        Object.assign(registrationOf(site, name, site), defineOp(name, calls)),
        flowAt(code, site.from),
      );
    });
  }
}

/** `REGISTER_TF_OP_SHIM(Kernel)`, which older releases give the op's name before the kernel. */
function readShim(site: MacroCall, sink: FactSink): void {
  const { code, from, args } = site;
  const named = args[0]?.kind === "string" ? args[0] : undefined;
  const kernel = code.range(named ? named.to + 1 : from + 2, code.partner(from + 1));
  readOrList(site, "definition", sink, named ?? shimCall(kernel, "OpName") ?? args[0], (name) => {
    const span = spanOf(site);
    const calls = ["Attr", "Input", "Output"].flatMap((method): WrittenCall[] => {
      try {
        return stringsOf(shimCall(kernel, `${method}s`)).map((text) => ({ method, span, text }));
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        return [unreadSpec(site, name, `its class's ${method}s() is not known without a build`, sink)];
      }
    });
    // The macro itself adds the class's `ShapeInference`.
    calls.push({ method: "SetShapeFn", span });
    const base = { op: name.value, span, nameSpan: editableSpan(name) };
    sink.add(definitions, name.value, { ...base, ...defineOp(name, calls) }, flowAt(code, from));
  });
}

/** Lists a spec as unread, and gives a call with no text, which marks the definition as incomplete. */
function unreadSpec(site: MacroCall, name: SourceString, reason: string, sink: FactSink): WrittenCall {
  listUnread(site, unreadKey("definition", name.value), reason, sink);
  return { method: "Attr", span: spanOf(site) };
}

function readCall(call: MethodCall): WrittenCall {
  const { name: method, args } = call;
  const span = spanOf(call);
  const callSpan = callSpanOf(call);
  if (SPEC_METHODS.includes(method) || method === "Doc") return { method, span, callSpan, text: stringOf(args[0]) };
  if (method === "Deprecated") return { method, span, callSpan, version: numberOf(args[0]), text: stringOf(args[1]) };
  return /^Set[A-Z]/.test(method) ? { method, span, callSpan } : refuseMethod(call);
}
