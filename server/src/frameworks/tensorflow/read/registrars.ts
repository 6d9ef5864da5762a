import type { FactSink } from "../../../core/fact";
import type { Code } from "../../../syntax/cpp/parse/code";
import { parseFirstItem } from "../../../syntax/cpp/parse/expression";
import type { unreadKey } from "../model/facts";
import { readOrList } from "./site";
import { Unreadable } from "./values";

/** The namespace of the `Name` that `REGISTER_KERNEL_BUILDER` uses. */
export const KERNEL_BUILDER = "register_kernel";

/** Lists each `BUILDER::Name(…)`, with which code can hand a record to TensorFlow's registrar and use no macro. */
export function listBuildersOf(builder: string, what: Parameters<typeof unreadKey>[0], code: Code, sink: FactSink) {
  for (const from of code.uses(builder)) {
    const isCall = code.text(from + 1) === "::" && code.text(from + 2) === "Name" && code.text(from + 3) === "(";
    if (!isCall || code.text(code.after(from + 3)) !== ".") continue;
    readOrList(code.range(from, code.after(from + 3)), what, sink, parseFirstItem(code, from + 3), () => {
      throw new Unreadable("it is handed to a registrar, and not to a registration macro");
    });
  }
}
