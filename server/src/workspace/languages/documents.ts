import { Stage } from "../../core/scope";
import type { DocumentReader } from "../../frameworks/plugin";
import { collectFacts, type Language } from "./language";

/** Files that stand alone: YAML, ops lists and graphs. */
export function documentLanguage(readers: readonly DocumentReader[]): Language {
  return {
    stage: Stage.build,
    claims: (file) => readers.some((reader) => reader.claims(file)),
    read(file, files) {
      const admitting = readers.filter(
        (reader) => reader.claims(file) && (reader.admits?.(files.head(file) ?? "") ?? true),
      );
      const text = admitting.length > 0 ? files.text(file) : undefined;
      if (text === undefined) return { facts: [] };
      return { facts: collectFacts((sink) => admitting.forEach((reader) => reader.read(file, text, sink))) };
    },
  };
}
