import { macroName, type MacroName } from "./bindings";
import { evaluateCondition, type RememberedVerdict, type Verdict } from "./condition";
import type { Macro } from "./macro";
import type { MacroTable } from "./macro-table";
import type { Directive, FindInclude, SourceFile } from "./source-file";

const REMEMBERED_VERDICTS = 8;
const ALWAYS: Verdict = { holds: true, assumes: undefined };

/** Decides the `#if`s of one run of the preprocessor. */
export class BranchTests {
  constructor(
    private readonly macros: MacroTable,
    private readonly findInclude: FindInclude,
  ) {}

  /** `next` is the directive after it. */
  test(file: SourceFile, directive: Directive, next: Directive | undefined): Verdict {
    const { keyword, name } = directive;
    if (keyword === "else") return ALWAYS;
    let verdict: Verdict;
    if (keyword === "if" || keyword === "elif") {
      // A header's condition is met in every unit, and nearly always with the same macros as the time before.
      verdict = directive.verdicts?.find(this.stillHolds)?.verdict ?? this.evaluate(file, directive);
    } else {
      const binding = this.macros.current(directive.subject);
      const holds = (binding?.macro !== undefined) !== (keyword === "ifndef" || keyword === "elifndef");
      verdict = { holds, assumes: binding ? undefined : name };
    }
    // An include guard, or a default for a setting: the source itself decides the macro.
    return verdict.holds && next?.macro && next.name === verdict.assumes ? ALWAYS : verdict;
  }

  private evaluate(file: SourceFile, directive: Directive): Verdict {
    const { macros } = this;
    const consulted = new Set<MacroName>();
    const hasInclude = (path: string) => this.findInclude(path, file) !== undefined;
    const verdict = macros.noting(consulted, () => evaluateCondition(file.tokensOf(directive), macros, hasInclude));
    if (!consulted.has(macroName("__has_include"))) {
      const inputs = [...consulted].map((name) => ({ name, meaning: this.meaningOf(name) }));
      directive.verdicts = [{ inputs, verdict }, ...(directive.verdicts ?? []).slice(0, REMEMBERED_VERDICTS - 1)];
    }
    return verdict;
  }

  private readonly stillHolds = ({ inputs }: RememberedVerdict): boolean => inputs.every(this.meansTheSame);

  private readonly meansTheSame = ({ name, meaning }: RememberedVerdict["inputs"][number]): boolean =>
    this.meaningOf(name) === meaning;

  private meaningOf(name: MacroName): Macro | null | undefined {
    const binding = this.macros.current(name);
    return binding && (binding.macro ?? null);
  }
}
