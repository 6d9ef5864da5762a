import type { FactSink } from "../../../../core/fact";
import { macroCallsOf } from "../../../../syntax/cpp/macro-calls";
import { spanOf, type Code, type TokenRange } from "../../../../syntax/cpp/parse/code";
import { nameOf, type Expression } from "../../../../syntax/cpp/parse/expression";
import { flowAt } from "../../../../syntax/cpp/parse/flow";
import { uses } from "../../model/uses";
import { nameSpanOf } from "../register";
import { stringOf } from "./values";

/** The methods of `Dispatcher` by which C++ gets at an op. */
export const SCHEMA_LOOK_UPS = ["findSchema", "findSchemaOrThrow"];

/** Each look-up with a constant name and overload is a use of that op. */
export function readSchemaLookUps(code: Code, sink: FactSink): void {
  for (const call of macroCallsOf(code, SCHEMA_LOOK_UPS)) {
    const [given, givenOverload] = /^(\.|->)$/.test(code.text(call.from - 1)) ? nameParts(call.args) : [];
    const written = given && givenOverload && stringOf(given);
    if (!written || typeof written === "string" || !/^\w+::\w+$/.test(written.value)) continue;
    const overload = stringOf(givenOverload);
    if (typeof overload === "string" || !/^\w*$/.test(overload.value)) continue;
    const nameSpan = nameSpanOf(written);
    // `findSchema` returns an optional.
    const throws = code.text(call.from) === "findSchemaOrThrow" || call.calls[0]?.name === "value";
    const use = {
      span: spanOf(given),
      name: `${written.value}.${overload.value || "default"}`,
      nameSpan,
      isComputed: !nameSpan || undefined,
      form: throws ? "mention" : "probe",
      isCaught: isInTry(call) || undefined,
    } as const;
    sink.add(uses, written.value, use, flowAt(code, call.from));
  }
}

/** The two of `("ns::op", "")`, `({"ns::op", ""})` or `(OperatorName("ns::op", ""))`. */
function nameParts(args: readonly Expression[]): readonly Expression[] {
  const [only, second] = args;
  if (!only || second) return args;
  if (only.kind === "braces") return only.items;
  return only.kind === "call" && nameOf(only) === "OperatorName" ? nameParts(only.args) : [];
}

function isInTry({ code, from }: TokenRange): boolean {
  let open = code.parent(from);
  while (open >= 0 && code.text(open - 1) !== "try") open = code.parent(open);
  return open >= 0;
}
