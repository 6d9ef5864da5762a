import type { FrameworkPlugin } from "../plugin";
import { cppPart } from "./cpp";
import { definitions, kernels } from "./facts";
import { pythonPart } from "./python";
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
  cpp: cppPart.cpp,
  python: pythonPart.python,
  documents: yamlPart.documents,
};
