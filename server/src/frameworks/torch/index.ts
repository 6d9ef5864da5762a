import type { FrameworkPlugin } from "../plugin";
import { callSites } from "./editor/call-sites";
import { torchCatalog } from "./model/catalog";
import { complete } from "./editor/complete";
import { coverage } from "./dispatch/coverage";
import { cppPart } from "./cpp";
import { describe, summarize } from "./editor/describe";
import { dump } from "./dispatch/dump";
import { definitions, kernels } from "./model/facts";
import { lookUp } from "./model/known-ops";
import { naming } from "./editor/naming";
import { pythonPart } from "./python";
import { resolve } from "./dispatch/resolve";
import { sharedPart } from "./rules";
import { whatIf } from "./dispatch/what-if";
import { yamlPart } from "./yaml";

const parts = [sharedPart, cppPart, pythonPart, yamlPart];

export const torch: FrameworkPlugin = {
  id: "torch",
  title: "PyTorch",
  family: "torch",
  codes: Object.fromEntries(parts.flatMap((part) => Object.entries(part.codes))),
  topics: [definitions, kernels, ...parts.flatMap((part) => part.topics)],
  judges: parts.flatMap((part) => part.judges),
  generators: parts.flatMap((part) => part.generators),
  catalog: torchCatalog,
  lookUp,
  describe,
  summarize,
  resolve,
  whatIf,
  dump,
  coverage,
  callSites,
  naming,
  complete,
  cpp: cppPart.cpp,
  python: pythonPart.python,
  documents: yamlPart.documents,
};
