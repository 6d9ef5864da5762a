import { LimitError } from "../../../core/errors";
import { Project, type Summary } from "../modules/project";
import { scanImports } from "./scan-imports";

/** How far from one of its parts a marker is sought. */
const MARKER_REACH = 1000;

/** A `Project` that learns what a file imports, and whether it uses an API, without splitting it into statements. */
export class SkimmingProject extends Project {
  protected override summarize(file: string): Summary {
    try {
      const text = this.files.text(file) ?? "";
      return {
        usesApi: this.api.isUsedIn(text, (pattern, parts) => hasMarker(text, pattern, parts)),
        ...this.summarizeUses(text, scanImports(text)),
      };
    } catch (error) {
      // Reading the file will report the limit.
      if (error instanceof LimitError) return { usesApi: true, hasRoots: false, hasRunners: false, imports: [] };
      throw error;
    }
  }
}

/** Trying the pattern everywhere costs many times more than finding its parts. */
export function hasMarker(text: string, marker: RegExp, parts: readonly string[]): boolean {
  return parts.some((part) => {
    for (let at = 0; (at = text.indexOf(part, at)) >= 0; at += MARKER_REACH) {
      if (marker.test(text.slice(Math.max(0, at - MARKER_REACH), at + 2 * MARKER_REACH))) return true;
    }
    return false;
  });
}
