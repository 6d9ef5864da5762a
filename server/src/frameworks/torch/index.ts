import type { FrameworkPlugin } from "../plugin";
import { callSites } from "./call-sites";
import { torchCatalog } from "./catalog";
import { complete } from "./complete";
import { coverage } from "./coverage";
import { cppPart } from "./cpp";
import { describe, summarize } from "./describe";
import { dump } from "./dump";
import { definitions, kernels } from "./facts";
import { lookUp } from "./known-ops";
import { naming } from "./naming";
import { pythonPart } from "./python";
import { resolve } from "./resolve";
import { sharedPart } from "./rules";
import { whatIf } from "./what-if";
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
