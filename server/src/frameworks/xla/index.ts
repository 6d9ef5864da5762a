import type { FrameworkPlugin } from "../plugin";
import { lowerings } from "./model/facts";
import { addLowering } from "./generate/lowering";
import { cppReader } from "./read/lowerings";
import { codes, loweringJudge } from "./rules";
import {
  coverageOfLowerings,
  describeLowerings,
  dumpLowerings,
  resolveLowering,
  summarizeLowerings,
} from "./dispatch/table";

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
