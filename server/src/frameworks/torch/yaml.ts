import type { FrameworkPlugin } from "../plugin";
import type { Part } from "./part";

export const yamlPart: Part & Pick<FrameworkPlugin, "documents"> = {
  codes: {},
  topics: [],
  judges: [],
  generators: [],
};
