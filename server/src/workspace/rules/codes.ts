export const WORKSPACE_CODES: Readonly<Record<string, string>> = {
  "workspace/separate-targets": "Two files of one name define the same ops, and are probably never linked together.",
  "workspace/limit": "A file passes a limit of size, nesting or expansion, and was left out.",
};
