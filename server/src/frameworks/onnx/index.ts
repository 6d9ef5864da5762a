import { judge } from "../../core/judge";
import type { FrameworkPlugin } from "../plugin";
import { onnxCatalog } from "./model/catalog";
import { complete } from "./editor/complete";
import { coverage } from "./dispatch/coverage";
import { describe, summarize } from "./editor/describe";
import { dump } from "./dispatch/dump";
import { refusedNames, symbolics, translations, unregistrations } from "./model/facts";
import { symbolicGenerator } from "./generate/symbolic";
import { keysOf, lookUp } from "./model/ops";
import { pythonReader } from "./read/python";
import { resolve } from "./dispatch/resolve";
import { arityMismatch } from "./rules/arity-mismatch";
import { duplicateSymbolic } from "./rules/duplicate-symbolic";
import { invalidName } from "./rules/invalid-name";
import { overriddenSymbolic } from "./rules/overridden-symbolic";
import { shadowedSymbolic } from "./rules/shadowed-symbolic";
import { gatherGroup } from "./dispatch/table";

export const onnx: FrameworkPlugin = {
  id: "onnx",
  title: "ONNX",
  family: "torch",
  codes: {
    "onnx/duplicate-symbolic": "Two symbolics share a name, an opset and a layer, so one replaces the other.",
    "onnx/overridden-symbolic": "A custom symbolic replaces a built-in one.",
    "onnx/shadowed-symbolic": "A custom symbolic is chosen for no opset.",
    "onnx/invalid-name": "PyTorch refuses the name of a symbolic.",
    "onnx/arity-mismatch": "parse_args has fewer descriptors than the op has arguments.",
  },
  topics: [symbolics, translations, unregistrations],
  judges: [
    judge([symbolics], gatherGroup, [duplicateSymbolic, overriddenSymbolic, shadowedSymbolic, arityMismatch]),
    judge([refusedNames], (name, registry) => registry.get(refusedNames, name), [invalidName]),
  ],
  catalog: onnxCatalog,
  lookUp,
  keysOf,
  describe,
  summarize,
  resolve,
  dump,
  coverage,
  complete,
  generators: [symbolicGenerator],
  python: pythonReader,
};
