import { plugin } from "../plugin";
import { comparison } from "./dispatch/changes";
import { readiness } from "./dispatch/readiness";
import { lowerings } from "./model/facts";
import { addLowering } from "./generate/lowering";
import { cppReader } from "./read/lowerings";
import { ruleSets } from "./rules";
import {
  coverageOfLowerings,
  describeLowerings,
  dumpLowerings,
  resolveLowering,
  summarizeLowerings,
} from "./dispatch/table";

export const xla = plugin({
  id: "xla",
  title: "XLA",
  family: "tensorflow",
  topics: [lowerings],
  ruleSets,
  describe: describeLowerings,
  summarize: summarizeLowerings,
  resolve: resolveLowering,
  dump: dumpLowerings,
  comparison,
  coverage: coverageOfLowerings,
  readiness,
  generators: [addLowering],
  cpp: cppReader,
});
