import type { FrameworkPlugin } from "../plugin";
import { lowerings } from "./facts";
import { addLowering } from "./generate";
import { cppReader } from "./read";
import { codes, loweringJudge } from "./rules";
import { coverageOfLowerings, describeLowerings, dumpLowerings, resolveLowering, summarizeLowerings } from "./table";

export const xla: FrameworkPlugin = {
  id: "xla",
  title: "XLA",
  family: "tensorflow",
  codes,
  topics: [lowerings],
  judges: [loweringJudge],
  describe: describeLowerings,
  summarize: summarizeLowerings,
  resolve: resolveLowering,
  dump: dumpLowerings,
  coverage: coverageOfLowerings,
  generators: [addLowering],
  cpp: cppReader,
};
