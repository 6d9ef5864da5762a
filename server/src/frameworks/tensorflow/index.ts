import type { FrameworkPlugin } from "../plugin";
import { catalogSection } from "./catalog";
import { callSites } from "./call-sites";
import { complete } from "./complete";
import { coverageOf } from "./coverage";
import { describeOp, summarizeOp } from "./describe";
import { dumpOps } from "./dump";
import { definitions, kernels } from "./facts";
import { addKernel } from "./generate/kernel";
import { newOperator } from "./generate/operator";
import { lookUpOp, naming } from "./names";
import { cppReader } from "./read";
import { resolveCall } from "./resolve";
import { codes, opJudge } from "./rules";

export const tensorflow: FrameworkPlugin = {
  id: "tensorflow",
  title: "TensorFlow",
  family: "tensorflow",
  codes,
  topics: [definitions, kernels],
  judges: [opJudge],
  catalog: catalogSection,
  lookUp: lookUpOp,
  describe: describeOp,
  summarize: summarizeOp,
  resolve: resolveCall,
  dump: dumpOps,
  coverage: coverageOf,
  callSites,
  naming,
  complete,
  generators: [newOperator, addKernel],
  cpp: cppReader,
};
