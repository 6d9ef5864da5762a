import type { FactSink } from "../../../../core/fact";
import { itemsOf, type YamlNode } from "../../../../syntax/yaml/node";
import { parseYaml } from "../../../../syntax/yaml/parse";
import type { DocumentReader } from "../../../plugin";
import { joinOpName } from "../../model/op-name";
import { leadingName, markUnread } from "../register";
import { addKernel, dispatchKernels, fieldText, reportProblems, type YamlOutput } from "./entry";

/** A backend's kernels as `- func:` entries with a `dispatch`, in a file of any name. Its own generator registers them. */
export const functionListReader: DocumentReader = {
  claims: (file) => /\.ya?ml$/.test(file) && !file.endsWith("/native_functions.yaml"),
  recognizes: (text) =>
    /^\s*- +(func|op):/m.test(text) &&
    /^\s+dispatch:/m.test(text) &&
    !/^\W*(backend|cpp_namespace)["']?\s*:/m.test(text),
  read: readFunctionList,
};

function readFunctionList(file: string, text: string, sink: FactSink): void {
  const output: YamlOutput = { sink, origin: "backend_yaml" };
  const { root, problems } = parseYaml(file, text);
  reportProblems(output, problems, "kernel");
  if (root?.kind === "sequence") {
    for (const { value } of itemsOf(root)) readEntry(output, value);
  } else if (root) {
    const count = text.match(/^\s+dispatch:/gm)?.length;
    const span = { ...root.span, end: root.span.start };
    markUnread({ ...output, span }, "both", { count }, "this list of ops has a layout of the project's own");
  }
}

function readEntry(output: YamlOutput, entry: YamlNode): void {
  const func = fieldText(entry, "func") ?? fieldText(entry, "op");
  const name = func && leadingName(func.value);
  if (!func || !name) return markUnread({ ...output, span: entry.span }, "kernel", "aten", "the entry names no op");
  const namespace = name.namespace || "aten";
  const op = joinOpName({ ...name, namespace });
  // With a whole schema, the entry may be the backend's own op, and only its generator knows.
  const own = { namespace, name: joinOpName({ ...name, namespace: "" }), count: 0 };
  if (func.value.includes("("))
    markUnread({ ...output, span: func.span }, "definition", own, "a generator may define it");
  for (const kernel of dispatchKernels(output, op, entry)) addKernel(output, op, func, { ...kernel, written: func });
}
