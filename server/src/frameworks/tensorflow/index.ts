import type { FrameworkPlugin } from "../plugin";
import { catalogSection } from "./catalog";
import { describeOp, summarizeOp } from "./describe";
import { definitions, kernels } from "./facts";

export const tensorflow: FrameworkPlugin = {
  id: "tensorflow",
  title: "TensorFlow",
  family: "tensorflow",
  codes: {},
  topics: [definitions, kernels],
  judges: [],
  catalog: catalogSection,
  describe: describeOp,
  summarize: summarizeOp,
};
