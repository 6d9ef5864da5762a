import type { FactSink } from "../../../../core/fact";
import type { SourceString } from "../../../../core/text/source-string";
import { fieldNamed, isTrue, itemsOf, textOf, type YamlMember, type YamlNode } from "../../../../syntax/yaml/node";
import { parseYaml } from "../../../../syntax/yaml/parse";
import type { DocumentReader } from "../../../plugin";
import { definitions } from "../../model/facts";
import { EXPLICIT, IMPLICIT, NON_FUNCTIONAL } from "../../model/keys";
import { joinOpName, splitOpName, type OpName } from "../../model/op-name";
import { printSchema, type Schema } from "../../schema";
import { markUnread, nameSpanOf, registerDefinition } from "../register";
import { addKernel, addMention, commaSeparated, dispatchKernels, fieldText, reportProblems } from "./entry";
import type { KernelAt, YamlOutput } from "./entry";
import { generatedVariant, kindOf } from "./variant-schemas";

export const nativeFunctionsReader: DocumentReader = {
  claims: (file) => file.endsWith("/native_functions.yaml"),
  read: readNativeFunctions,
};

/** The backends for which a structured out kernel also gives the functional and in-place ones. */
const STRUCTURED_KEYS = ["CPU", "CUDA", "MPS", "XPU", "MTIA"];
const UFUNC_KEYS = ["CPU", "CUDA"];

interface NativeFunction {
  readonly node: YamlNode;
  readonly op: string;
  readonly func: SourceString;
  readonly schema?: Schema;
  /** Those of its `dispatch` and its ufunc loops, or the default one. */
  readonly kernels: readonly KernelAt[];
}

function readNativeFunctions(file: string, text: string, sink: FactSink): void {
  const output: YamlOutput = { sink, origin: "native_yaml", flow: { restates: true } };
  const { root, problems } = parseYaml(file, text);
  reportProblems(output, problems, "definition");
  if (root && root.kind !== "sequence" && (root.kind === "mapping" || textOf(root))) {
    markUnread({ ...output, span: root.span }, "definition", "aten", "the file is not a list of func entries");
  }

  const entries = itemsOf(root).flatMap((item) => defineEntry(output, item) ?? []);
  const byOp = new Map(entries.map((entry) => [entry.op, entry]));
  const generated = new Set<string>();
  for (const entry of entries) {
    const kernels = [...entry.kernels, ...structuredKernels(output, entry, byOp), ...inPlaceMeta(entry)];
    const keys = new Set(entry.kernels.map(({ key }) => key));
    for (const kernel of isSet(entry.node, "manual_kernel_registration") ? [] : kernels) {
      // A key that the entry gives, or that an earlier rule gave, is not generated again.
      if (entry.kernels.includes(kernel) || !keys.has(kernel.key)) addKernel(output, entry.op, entry.func, kernel);
      keys.add(kernel.key);
    }
    defineGenerated(output, entry, generated);
  }
}

function defineEntry(output: YamlOutput, { value: node, removal }: YamlMember): NativeFunction | undefined {
  const func = fieldText(node, "func");
  if (!func) {
    markUnread({ ...output, span: node.span }, "definition", "aten", "the entry has no func");
    return undefined;
  }
  const namespace = /^(\w+)::/.exec(func.value)?.[1] ?? "aten";
  const site = { sink: output.sink, flow: output.flow, span: func.span, removal };
  const defined = registerDefinition(site, { kind: "FRAGMENT", origin: output.origin, namespace }, func);
  if (!defined) return undefined;
  const { op, schema } = defined;
  return { node, op, func, schema, kernels: ownKernels(output, { node, op, func, schema }) };
}

function ownKernels(output: YamlOutput, { op, node, func, schema }: Omit<NativeFunction, "kernels">): KernelAt[] {
  const { name } = splitOpName(op);
  const dispatch = fieldNamed(node, "dispatch")?.value;
  const hasDispatch = dispatch !== undefined && (dispatch.kind !== "scalar" || textOf(dispatch) !== undefined);
  if (!hasDispatch && !isSet(node, "structured") && !fieldText(node, "structured_delegate")) {
    const kernel = schema && kindOf(schema) === "out" ? `${name}_out` : name;
    return [{ key: IMPLICIT, kernel, span: func.span, implied: true }];
  }
  const ufunc = fieldNamed(node, "ufunc_inner_loop")?.key.span;
  const loops = ufunc ? UFUNC_KEYS.map((key) => ({ key, kernel: `ufunc_${name}_${key}`, span: ufunc })) : [];
  return [...dispatchKernels(output, op, node), ...loops];
}

function structuredKernels(
  output: YamlOutput,
  entry: NativeFunction,
  byOp: ReadonlyMap<string, NativeFunction>,
): KernelAt[] {
  const structured = fieldNamed(entry.node, "structured");
  const meta = { key: "Meta", kernel: "structured meta function", implied: true };
  if (structured && isTrue(structured.value)) return [{ ...meta, span: structured.key.span }];

  const field = fieldNamed(entry.node, "structured_delegate");
  const delegate = textOf(field?.value);
  if (!field || !delegate) return [];
  const target = joinOpName(besideOp(entry.op, delegate));
  addMention(output, target, delegate, "structured_delegate");
  const { span } = field.key;
  const delegated = byOp.get(target)?.kernels.filter(({ key }) => STRUCTURED_KEYS.includes(key)) ?? [];
  return [
    ...delegated.map(({ key, kernel }) => ({ key, kernel, span, implied: true })),
    { ...meta, span },
    { key: NON_FUNCTIONAL, kernel: `wrapper of ${delegate.value}`, span, implied: true },
  ];
}

/** An in-place op changes no shape, so the build gives it a Meta kernel that only returns its argument. */
function inPlaceMeta({ schema, kernels, func }: NativeFunction): KernelAt[] {
  const isComposite = kernels.some(({ key }) => [IMPLICIT, EXPLICIT, NON_FUNCTIONAL].includes(key));
  if (!schema || kindOf(schema) !== "in-place" || schema.returns.length !== 1 || isComposite) return [];
  return [{ key: "Meta", kernel: "returns self", span: func.span, implied: true }];
}

function defineGenerated(
  output: YamlOutput,
  { node, op: source, schema, kernels }: NativeFunction,
  generated: Set<string>,
): void {
  const autogen = fieldText(node, "autogen");
  if (!autogen || (kernels.some(({ key }) => key === IMPLICIT) && !tagsOf(node).includes("core"))) return;
  for (const written of commaSeparated(autogen)) {
    const name = besideOp(source, written);
    const op = joinOpName(name);
    // Two variants of an op may both ask for the same third.
    if (generated.has(op)) {
      addMention(output, op, written, "autogen");
      continue;
    }
    generated.add(op);
    const { span } = written;
    const printed = schema && printSchema(generatedVariant(schema, name));
    const definition = { span, nameSpan: nameSpanOf(written), op, origin: output.origin, schema: printed };
    output.sink.add(definitions, op, definition, output.flow);
    addKernel(output, op, written, {
      key: EXPLICIT,
      kernel: `wrapper of ${splitOpName(source).name}`,
      span,
      implied: true,
    });
  }
}

/** A name in an entry is in that entry's namespace. */
function besideOp(op: string, written: SourceString): OpName {
  return { ...splitOpName(written.value), namespace: splitOpName(op).namespace };
}

function isSet(node: YamlNode, field: string): boolean {
  return isTrue(fieldNamed(node, field)?.value);
}

function tagsOf(node: YamlNode): (string | undefined)[] {
  const tags = fieldNamed(node, "tags")?.value;
  return [tags, ...itemsOf(tags).map((item) => item.value)].map((tag) => textOf(tag)?.value);
}
