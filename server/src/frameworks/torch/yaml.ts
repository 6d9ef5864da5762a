import { judge } from "../../core/judge";
import type { FrameworkPlugin } from "../plugin";
import type { Part } from "./part";
import { backendReader } from "./read/yaml/backend";
import { listings, mentions } from "./read/yaml/facts";
import { nativeFunctionsReader } from "./read/yaml/native-functions";
import { backendYamlConflict } from "./rules/backend-yaml-conflict";

export const yamlPart: Part & Pick<FrameworkPlugin, "documents"> = {
  codes: {
    "torch/backend-yaml-conflict":
      "A backend's YAML lists an op, or two variants of one, as supported and as autograd.",
  },
  topics: [mentions],
  judges: [judge([listings], (root, registry) => registry.get(listings, root), [backendYamlConflict])],
  generators: [],
  documents: [nativeFunctionsReader, backendReader],
};
