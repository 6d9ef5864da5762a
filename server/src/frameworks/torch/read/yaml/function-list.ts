import type { FactSink } from "../../../../core/fact";
import type { SourceString } from "../../../../core/text/source-string";
import { itemsOf, type YamlNode } from "../../../../syntax/yaml/node";
import { parseYaml } from "../../../../syntax/yaml/parse";
import type { DocumentReader } from "../../../plugin";
import { joinOpName } from "../../model/op-name";
import { leadingName, markUnread } from "../register";
import { addKernel, dispatchKernels, fieldText, mayBeBackendYaml, reportProblems, type YamlOutput } from "./entry";
import { variantRoot } from "./variant-schemas";

const DISPATCH = /^\s+dispatch:/m;
/** Other YAML has `- func:` entries too, but none with a schema or an overload's name such as `add.Tensor`. */
const OF_TENSORS = /^[ \t]*- +func: *["']?(?:\w+::)?\w+(?:(?:\.\w+)?\(.*\bTensor\b|\.(?:out|Tensor|Scalar)\b)/m;
const LOOSE_SCHEMA =
  /\b(?=\w+::)(?<=^[ \t]*(?:- +|(?:- +)?[\w-]+: +)["']?)(?!aten::)(\w+)::(\w+(?:\.\w+)?)(?=\(.*\bTensor\b.*->)/gm;
const FUNC = /^[ \t]*- +func: *["']?(?:(\w+)::)?([\w.]+)(\()?/gm;

/** A backend's kernels as `- func:` entries with a `dispatch`, in a file of any name. Its own generator registers them. */
export const functionListReader: DocumentReader = {
  claims: mayBeBackendYaml,
  recognizes: (text) =>
    /^\s*- +(func|op):/m.test(text) &&
    (DISPATCH.test(text) || OF_TENSORS.test(text)) &&
    !/^\W*(backend|cpp_namespace)["']?\s*:/m.test(text),
  read: readFunctionList,
};

/** Schemas in YAML of any other layout, as in `schema: "demo::scale(Tensor x) -> Tensor"`. */
export const looseSchemaReader: DocumentReader = {
  claims: mayBeBackendYaml,
  recognizes: (text) => text.includes("Tensor") && !/^\s*- +func:/m.test(text),
  read(file, text, sink) {
    for (const { 0: written, 1: namespace, 2: name, index: start } of text.matchAll(LOOSE_SCHEMA)) {
      const site = { sink, span: { file, start, end: start + written.length } };
      markUnread(site, "definition", { namespace, name }, "only the project's own generator can define this schema");
    }
  },
};

interface Entry {
  readonly op: string;
  readonly func: SourceString;
  readonly keys: readonly string[];
}

function readFunctionList(file: string, text: string, sink: FactSink): void {
  const output: YamlOutput = { sink, origin: "backend_yaml" };
  if (!DISPATCH.test(text)) return listWithoutKeys(file, text, output);
  const { root, problems } = parseYaml(file, text);
  reportProblems(output, problems, "kernel");
  if (root?.kind === "sequence") {
    const entries = itemsOf(root).flatMap(({ value }) => readEntry(output, value) ?? []);
    const outVariants = new Map(
      entries
        .filter(({ op, keys }) => /[._]out$/.test(op) && keys.length > 0)
        .map((each) => [variantRoot(each.op), each]),
    );
    for (const { op, func, keys } of entries) {
      // An entry with no `dispatch` asks the generator for a wrapper around the op's `out` variant.
      const out = keys.length === 0 ? outVariants.get(variantRoot(op)) : undefined;
      const wrapper = { kernel: `wrapper of ${out?.func.value}`, span: func.span, implied: true };
      for (const key of out?.keys.slice(0, 1) ?? []) addKernel(output, op, func, { ...wrapper, key });
    }
  } else if (root) {
    const count = text.match(/^\s+dispatch:/gm)?.length;
    const span = { ...root.span, end: root.span.start };
    markUnread({ ...output, span }, "both", { count }, "this list of ops has a layout of the project's own");
  }
}

/** Only the project's generator knows for which key it registers these, and which of them it defines. */
function listWithoutKeys(file: string, text: string, output: YamlOutput): void {
  const start = text.indexOf("-", text.search(FUNC));
  const site = { ...output, span: { file, start, end: start } };
  for (const [, namespace, name, schema] of text.matchAll(FUNC))
    markUnread(site, schema ? "both" : "kernel", { namespace, name }, "this list of ops names no dispatch key");
}

function readEntry(output: YamlOutput, entry: YamlNode): Entry | undefined {
  const func = fieldText(entry, "func") ?? fieldText(entry, "op");
  const name = func && leadingName(func.value);
  if (!func || !name)
    return void markUnread({ ...output, span: entry.span }, "kernel", "aten", "the entry names no op");
  const namespace = name.namespace || "aten";
  const op = joinOpName({ ...name, namespace });
  // With a whole schema, the entry may be the backend's own op, and only its generator knows.
  const own = { namespace, name: joinOpName({ ...name, namespace: "" }), count: 0 };
  if (func.value.includes("("))
    markUnread({ ...output, span: func.span }, "definition", own, "a generator may define it");
  const kernels = dispatchKernels(output, op, entry);
  for (const kernel of kernels) addKernel(output, op, func, { ...kernel, written: func });
  return { op, func, keys: kernels.map(({ key }) => key) };
}
