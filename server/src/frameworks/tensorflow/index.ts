import type { FrameworkPlugin } from "../plugin";

export const tensorflow: FrameworkPlugin = {
  id: "tensorflow",
  title: "TensorFlow",
  family: "tensorflow",
  codes: {},
  topics: [],
  judges: [],
};
