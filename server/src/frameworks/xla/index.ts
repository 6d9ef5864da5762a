import type { FrameworkPlugin } from "../plugin";

export const xla: FrameworkPlugin = {
  id: "xla",
  title: "XLA",
  family: "tensorflow",
  codes: {},
  topics: [],
  judges: [],
};
