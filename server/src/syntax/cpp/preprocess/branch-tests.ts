import { ensure } from "../../../core/collections";
import type { ExpansionBudget } from "../limits";
import { evaluateCondition, type ConditionResult } from "./condition";
import type { Directive } from "./directives";
import type { IncludeSearch } from "./includes";
import { MacroMemo } from "./macro-memo";
import type { MacroTable } from "./macro-table";
import type { SourceFile } from "./source-file";

const ALWAYS: ConditionResult = { holds: true, assumes: undefined };

/** The three things that a condition can ask about a name. */
const Question = { isDefined: 0, expansion: 1, hasInclude: 2 } as const;

const memosOf = () => new Map<Directive, MacroMemo<ConditionResult>>();

/** Decides the `#if`s of one run of the preprocessor. */
export class BranchTests {
  constructor(
    private readonly macros: MacroTable,
    private readonly includes: IncludeSearch,
    private readonly budget: ExpansionBudget,
  ) {}

  /** `next` is the directive after it. */
  test(file: SourceFile, directive: Directive, next: Directive | undefined): ConditionResult {
    const { keyword, name } = directive;
    if (keyword === "else") return ALWAYS;
    let result: ConditionResult;
    if (keyword === "if" || keyword === "elif") {
      result = this.evaluate(file, directive);
    } else {
      const binding = this.macros.current(name);
      const holds = (binding?.macro !== undefined) !== (keyword === "ifndef" || keyword === "elifndef");
      result = { holds, assumes: binding ? undefined : name };
    }
    // An include guard, or a default for a setting: the source itself decides the macro.
    return result.holds && next?.macro && next.name === result.assumes ? ALWAYS : result;
  }

  private evaluate(file: SourceFile, directive: Directive): ConditionResult {
    const { macros, includes, budget } = this;
    const hasInclude = (written: string) => includes.find(written, file.path) !== undefined;
    const meaningOf = (name: string, question: number) => {
      if (question === Question.hasInclude) return hasInclude(name);
      if (question === Question.expansion) return macros.at(name, macros.now)?.macro;
      const binding = macros.current(name);
      return binding && binding.macro !== undefined;
    };
    return ensure(file.derived(memosOf), directive, () => new MacroMemo()).get(meaningOf, (ask) =>
      evaluateCondition(file.tokensOf(directive), budget, {
        at: (name) => (ask(name, Question.expansion), macros.at(name, macros.now)),
        current: (name) => (ask(name, Question.isDefined), macros.current(name)),
        hasInclude: (written) => (ask(written, Question.hasInclude), hasInclude(written)),
      }),
    );
  }
}
