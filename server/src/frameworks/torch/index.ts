import { plugin } from "../plugin";
import { comparison } from "./dispatch/changes";
import { callForms } from "./editor/call-forms";
import { addAutograd } from "./generate/autograd";
import { torchCatalog } from "./model/catalog";
import { complete } from "./editor/complete";
import { coverage } from "./dispatch/coverage";
import { describe, summarize } from "./editor/describe";
import { dump } from "./dispatch/dump";
import { definitions, kernels } from "./model/facts";
import { lookUp } from "./model/known-ops";
import { withoutOverload } from "./model/op-name";
import { uses } from "./model/uses";
import { naming } from "./editor/naming";
import { addCppKernel, newCppOperator } from "./generate/cpp";
import { addFake, addPythonKernel, newPythonOperator } from "./generate/python";
import { cppReader, releaseMacros } from "./read/cpp";
import { pythonReader } from "./read/python";
import { backendReader } from "./read/yaml/backend";
import { functionListReader, looseSchemaReader } from "./read/yaml/function-list";
import { patchReader } from "./read/patch";
import { mentions } from "./read/yaml/facts";
import { nativeFunctionsReader } from "./read/yaml/native-functions";
import { readiness } from "./readiness";
import { resolve } from "./dispatch/resolve";
import { ruleSets } from "./rules";
import { whatIf } from "./dispatch/what-if";

export const torch = plugin({
  id: "torch",
  title: "PyTorch",
  family: "torch",
  topics: [definitions, kernels, mentions],
  ruleSets,
  generators: [newCppOperator, addCppKernel, newPythonOperator, addPythonKernel, addFake, addAutograd],
  catalog: torchCatalog,
  lookUp,
  describe,
  summarize,
  resolve,
  whatIf,
  dump,
  comparison,
  coverage,
  readiness,
  readModel: async (path, files) => (await import("./model-check")).readModel(path, files),
  callForms,
  uses: { topic: uses, keyOf: withoutOverload },
  exampleCall: () => "cpu requires_grad",
  naming,
  complete,
  gapKinds: ["torch/definition", "torch/kernel"],
  cpp: cppReader,
  releaseMacros,
  python: pythonReader,
  documents: [nativeFunctionsReader, backendReader, functionListReader, looseSchemaReader, patchReader],
});
