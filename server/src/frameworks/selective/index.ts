import type { FrameworkPlugin } from "../plugin";

export const selective: FrameworkPlugin = {
  id: "selective",
  title: "Selective registration",
  family: "tensorflow",
  codes: {},
  topics: [],
  judges: [],
};
