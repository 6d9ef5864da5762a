import { LimitError } from "../../../core/errors";
import { Project, type Summary } from "../modules/project";
import { scanImports } from "./scan-imports";

/** A `Project` that learns what a file imports without splitting it into statements. */
export class SkimmingProject extends Project {
  protected override summarize(file: string): Summary {
    try {
      const text = this.files.text(file) ?? "";
      const clues = this.api.clues.in(text);
      return this.summaryOf(clues, scanImports(text, clues.importOffsets));
    } catch (error) {
      // Reading the file will report the limit.
      if (error instanceof LimitError) return { ...this.summaryOf(this.api.clues.in(""), []), usesApi: true };
      throw error;
    }
  }
}
