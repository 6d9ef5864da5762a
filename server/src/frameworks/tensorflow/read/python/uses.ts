import type { FactSink } from "../../../../core/fact";
import { spanKey } from "../../../../core/span";
import type { Use, UseReader } from "../../../../syntax/python/uses/use";
import { NONE, truthOf, type Value } from "../../../../syntax/python/values/values";
import { compiledFunctions, uses, WRAPPER_PREFIX, wrapperName } from "../../model/uses";

/** What `tf.load_op_library` gives. It has each op as `zero_out` and as `ZeroOut`. */
export const LIBRARY: Value = { kind: "reference", name: "tensorflow.op_library" };

const FUNCTIONS = [
  "tensorflow",
  "tensorflow.compat.v1",
  "tensorflow.compat.v2",
  "tensorflow.python.eager.def_function",
].map((module) => `${module}.function`);
const GENERATED = String.raw`(?:^|\.)gen_(?:\w+_)?ops?(?:_\w+)?`;
const RAW_OPS = String.raw`^tensorflow\.(?:compat\.v[12]\.)?raw_ops`;
const OP = new RegExp(
  String.raw`(?:${RAW_OPS}|^tensorflow\.op_library(?:\.ops)?|${GENERATED})\.(?!ops$)([A-Za-z]\w*)$`,
);

export const useReader: UseReader = {
  roots: ["tensorflow.raw_ops", "tensorflow.compat.v1.raw_ops", "tensorflow.compat.v2.raw_ops"],
  rootModules: new RegExp(String.raw`${GENERATED}(?:\.\w+)?$`),
  makers: ["load_op_library(", '.so"', ".so'"],
  runners: FUNCTIONS,
  wants: (value) => value.kind === "reference" && (OP.test(value.name) || FUNCTIONS.includes(value.name)),
  read(use, sink) {
    const written = use.value.kind === "reference" ? OP.exec(use.value.name)?.[1] : undefined;
    if (written === undefined) readFunction(use, sink);
    else readUse(written, use, sink);
  },
};

function readUse(written: string, use: Use, sink: FactSink): void {
  const { value, span, within } = use;
  const isOpName = /^[A-Z]/.test(written);
  const last = use.nameSpans.at(-1);
  const known = value.kind === "reference" ? value.spans?.at(-1) : undefined;
  const isSpelled = typeof last === "object" && known !== undefined && spanKey(last) === spanKey(known);
  const isSureCall = use.form === "call" && use.isSure() && !use.isCaught();
  sink.add(uses, isOpName ? wrapperName(written) : written, {
    span,
    name: isOpName ? written : WRAPPER_PREFIX + written,
    nameSpan: isSpelled ? last : undefined,
    // With no place at all, an import statement spells the name.
    isComputed: known === undefined || undefined,
    within: within && spanKey(within),
    isSure: isSureCall || undefined,
    isInCustomGradient: use.surroundings().some((header) => /^@.*custom_gradient/m.test(header)) || undefined,
  });
}

function readFunction(use: Use, sink: FactSink): void {
  if (truthOf(use.keyword("jit_compile") ?? use.keyword("experimental_compile") ?? NONE) !== true) return;
  for (const definition of use.reached()) sink.add(compiledFunctions, spanKey(definition), { span: use.span });
}
