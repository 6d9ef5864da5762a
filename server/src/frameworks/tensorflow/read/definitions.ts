import type { FactSink } from "../../../core/fact";
import { spanOf, type Code } from "../../../syntax/cpp/code";
import type { MethodCall } from "../../../syntax/cpp/expression";
import { flowAt } from "../../../syntax/cpp/flow";
import { definitions, unreadKey } from "../facts";
import { SPEC_METHODS } from "../spec/definition";
import { defineOp, type WrittenCall } from "../spec/written";
import { callSpanOf, listUnread, readOrList, refuseMethod, registrationOf, sitesOf } from "./site";
import { numberOf, stringOf, Unreadable } from "./values";

export const DEFINITION_MACROS = ["REGISTER_OP", "REGISTER_SYSTEM_OP"];

export function readDefinitions(code: Code, sink: FactSink): void {
  for (const site of sitesOf(code, DEFINITION_MACROS)) {
    // Other libraries have a REGISTER_OP too, which takes more than a name.
    if (site.args.length !== 1) continue;
    readOrList(site, "definition", sink, site.args[0], (name) => {
      const unreadSpec = (reason: string): WrittenCall => {
        listUnread(site, unreadKey("definition", name.value), reason, sink);
        return { method: "Attr", span: spanOf(site) };
      };
      const calls = site.calls.map((call) => {
        try {
          return readCall(call);
        } catch (error) {
          if (!(error instanceof Unreadable)) throw error;
          return call.name === "Doc" || call.name === "Deprecated"
            ? { method: call.name, span: spanOf(call) }
            : unreadSpec(error.message);
        }
      });
      if (code.text(site.to) !== ";")
        calls.push(unreadSpec("its chain of calls goes on in a way that is not understood"));
      sink.add(
        definitions,
        name.value,
        { ...registrationOf(site, name, site), ...defineOp(name, calls) },
        flowAt(code, site.from),
      );
    });
  }
}

function readCall(call: MethodCall): WrittenCall {
  const { name: method, args } = call;
  const base = { method, span: spanOf(call), callSpan: callSpanOf(call) };
  if (SPEC_METHODS.includes(method) || method === "Doc") return { ...base, text: stringOf(args[0]) };
  if (method === "Deprecated") return { ...base, version: numberOf(args[0]), text: stringOf(args[1]) };
  return /^Set[A-Z]/.test(method) ? base : refuseMethod(call);
}
