import { FRAMEWORKS } from "../../frameworks";

/** Every finding code, with one sentence on it. */
export const CODES: Readonly<Record<string, string>> = {
  ...Object.fromEntries(FRAMEWORKS.flatMap((framework) => Object.entries(framework.codes))),
  "workspace/separate-targets": "Two files of one name define the same ops, and are probably never linked together.",
  "workspace/limit": "A file passes a limit of size, nesting or expansion, and was left out.",
};
