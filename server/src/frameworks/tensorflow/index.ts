import { plugin } from "../plugin";
import { comparison } from "./dispatch/changes";
import { tensorflowCatalog } from "./model/catalog";
import { callForms } from "./editor/call-forms";
import { complete } from "./editor/complete";
import { coverageOf } from "./dispatch/coverage";
import { describeOp, summarizeOp } from "./editor/describe";
import { dumpOps } from "./dispatch/dump";
import { definitions, kernels } from "./model/facts";
import { uses, wrapperName } from "./model/uses";
import { gradients } from "./model/gradients";
import { addGradient } from "./generate/gradient";
import { addKernel } from "./generate/kernel";
import { newOperator } from "./generate/operator";
import { lookUpOp, naming } from "./editor/naming";
import { cppReader } from "./read";
import { pythonReader } from "./read/python";
import { releaseMacros } from "./read/prelude";
import { exampleCall } from "./dispatch/call";
import { readiness } from "./dispatch/readiness";
import { resolveCall } from "./dispatch/resolve";
import { ruleSets } from "./rules";

export const tensorflow = plugin({
  id: "tensorflow",
  title: "TensorFlow",
  family: "tensorflow",
  topics: [definitions, kernels, gradients],
  ruleSets,
  catalog: tensorflowCatalog,
  lookUp: lookUpOp,
  describe: describeOp,
  summarize: summarizeOp,
  resolve: resolveCall,
  dump: dumpOps,
  comparison,
  coverage: coverageOf,
  readiness,
  callForms,
  uses: { topic: uses, keyOf: wrapperName },
  exampleCall,
  naming,
  complete,
  generators: [newOperator, addKernel, addGradient],
  gapKinds: ["tf/definition", "tf/kernel"],
  cpp: cppReader,
  python: pythonReader,
  releaseMacros,
});
