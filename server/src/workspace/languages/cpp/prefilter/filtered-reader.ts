import { FilteredUnit } from "../../../../syntax/cpp/prefilter/filtered-unit";
import type { Environment } from "../../../../syntax/cpp/preprocess/macro-table";
import type { Preprocessed } from "../../../../syntax/cpp/preprocess/preprocessor";
import type { SourceFile } from "../../../../syntax/cpp/preprocess/source-file";
import { UnitReader, type UnitTask, type Variant } from "../unit-reader";
import type { FileFilter } from "./file-filter";

/**
 * Gives what `UnitReader` gives, with less work. It takes only the macros from headers that cannot register, and does not
 * read a configuration that would read the same as an earlier one.
 */
export class FilteredReader extends UnitReader {
  private readonly earlier: { readonly unit: FilteredUnit; readonly variant: Variant }[] = [];

  constructor(
    task: UnitTask,
    private readonly filter: FileFilter,
  ) {
    super(task);
  }

  override read(environment: Environment, takesOffBranches = false): Variant {
    const unit = this.openFiltered(this.task.main, environment, takesOffBranches);
    const same = this.earlier.find((each) => each.unit.readsTheSameAs(unit));
    if (same) return { ...same.variant, preprocessed: unit.preprocessed };
    const variant = this.variantOf(unit);
    this.earlier.push({ unit, variant });
    return variant;
  }

  private openFiltered(file: SourceFile, environment: Environment, takesOffBranches = false): FilteredUnit {
    const run = {
      preprocessed: this.skim(file, environment, takesOffBranches),
      whole: () => this.preprocess(file, environment, { takesOffBranches }),
      companions: this.companionFinder(file, (companion) => this.openFiltered(companion, environment)),
    };
    return new FilteredUnit(run, this.task.triggers, this.filter.known, this.filter.namesIn(file));
  }

  private skim(file: SourceFile, environment: Environment, takesOffBranches: boolean): Preprocessed {
    const { filter } = this;
    const { includes } = this.task.compilation;
    for (;;) {
      const { size } = filter.known;
      const { firstDefine } = filter.namesIn(file);
      const maySkim = (header: SourceFile, origin: number) =>
        origin < firstDefine && filter.isQuiet(header, includes) && filter.computed.holdIn(file);
      const run = this.preprocess(file, environment, { takesOffBranches, maySkim });
      // An `#include MACRO` may have led to macros that were not known when the headers before it were skimmed.
      filter.learnFrom(
        run.inclusions.filter(({ depth, isSkimmed }) => depth > 0 && !isSkimmed).map((each) => each.file),
      );
      if (filter.known.size === size) return run;
    }
  }
}
