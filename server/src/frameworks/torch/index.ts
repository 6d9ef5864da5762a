import type { FrameworkPlugin } from "../plugin";
import { torchCatalog } from "./catalog";
import { cppPart } from "./cpp";
import { definitions, kernels } from "./facts";
import { lookUp } from "./known-ops";
import { pythonPart } from "./python";
import { whatIf } from "./what-if";
import { yamlPart } from "./yaml";

const parts = [cppPart, pythonPart, yamlPart];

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
  whatIf,
  cpp: cppPart.cpp,
  python: pythonPart.python,
  documents: yamlPart.documents,
};
