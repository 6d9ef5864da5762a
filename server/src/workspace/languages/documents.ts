import { Stage } from "../../core/scope";
import type { DocumentReader } from "../../frameworks/plugin";
import { collectFacts, type Language } from "./language";

/** Files that stand alone: YAML, ops lists and graphs. */
export function documentLanguage(readers: readonly DocumentReader[]): Language {
  return {
    stage: Stage.build,
    claims: (file) => readers.some((reader) => reader.claims(file)),
    read(file, files) {
      const text = files.text(file);
      if (text === undefined) return { facts: [] };
      const own = readers.filter((reader) => reader.claims(file) && (reader.recognizes?.(text) ?? true));
      return { facts: collectFacts((sink) => own.forEach((reader) => reader.read(file, text, sink))) };
    },
  };
}
