import { plugin } from "../plugin";
import { comparison } from "./dispatch/changes";
import { onnxCatalog } from "./model/catalog";
import { complete } from "./editor/complete";
import { coverage } from "./dispatch/coverage";
import { describe, summarize } from "./editor/describe";
import { dump } from "./dispatch/dump";
import { symbolics, translations, unregistrations } from "./model/facts";
import { symbolicGenerator } from "./generate/symbolic";
import { keysOf, lookUp } from "./model/ops";
import { pythonReader } from "./read/python";
import { readiness } from "./dispatch/readiness";
import { resolve } from "./dispatch/resolve";
import { ruleSets } from "./rules";

export const onnx = plugin({
  id: "onnx",
  title: "ONNX",
  family: "torch",
  topics: [symbolics, translations, unregistrations],
  ruleSets,
  catalog: onnxCatalog,
  lookUp,
  keysOf,
  describe,
  summarize,
  resolve,
  dump,
  comparison,
  coverage,
  readiness,
  complete,
  generators: [symbolicGenerator],
  python: pythonReader,
});
