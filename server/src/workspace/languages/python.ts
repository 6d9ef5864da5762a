import { Stage } from "../../core/scope";
import type { PythonReader } from "../../syntax/python/reader";
import type { Language } from "./language";

export function pythonLanguage(readers: readonly PythonReader[]): Language {
  return {
    stage: Stage.import,
    claims: (file) => readers.length > 0 && file.endsWith(".py"),
    read: () => ({ facts: [] }),
  };
}
