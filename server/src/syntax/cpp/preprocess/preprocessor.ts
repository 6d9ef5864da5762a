// Runs the directives of one translation unit: it follows includes, decides each `#if`, and notes each `#define`.
// No code is tokenized here. The result lists the segments of code that the compiler would see, and `Expander` then
// expands those that are needed.
import { ensure } from "../../../core/collections";
import { spell } from "../lex/token";
import { checkIncludeDepth, checkIncludes, checkNesting, ExpansionBudget } from "../limits";
import { BranchTests } from "./branch-tests";
import type { ConditionResult } from "./condition";
import type { Directive } from "./directives";
import { Expander } from "./expander";
import type { ForcedTarget, IncludeSearch, IncludeTarget } from "./includes";
import type { Macro } from "./macro";
import { MacroTable, type Environment } from "./macro-table";
import type { Conditions, Inclusion, Segment } from "./segment";
import type { SourceFile } from "./source-file";

export interface Preprocessed {
  readonly main: SourceFile;
  readonly macros: MacroTable;
  /** In the order in which they began, so the unit's own file is the first. */
  readonly inclusions: readonly Inclusion[];
  readonly segments: readonly Segment[];
  /** The branches of the unit's own file with code that another value of an undecided macro would have turned on. */
  readonly offBranches: readonly { readonly start: number; readonly end: number }[];
}

export interface PreprocessOptions {
  readonly forcedIncludes?: readonly ForcedTarget[];
  /** Also takes the `offBranches`, and marks their segments as off. */
  readonly takesOffBranches?: boolean;
  /**
   * Whether only the macros of a header, and of all that it includes, are needed. Such a header is skimmed: an `#if`
   * around mere code is not evaluated. `origin` is as in `Inclusion`.
   */
  readonly maySkim?: (header: SourceFile, origin: number) => boolean;
  /** Gets what there is when the run ends, even if a limit ended it. */
  readonly onEnd?: (result: Preprocessed) => void;
}

const UNCONDITIONAL: Conditions = { assumes: undefined, off: undefined };

export function preprocess(
  main: SourceFile,
  environment: Environment,
  includes: IncludeSearch,
  options: PreprocessOptions = {},
): Preprocessed {
  const run = new Run(main, environment, includes, options);
  try {
    run.start();
  } finally {
    options.onEnd?.(run);
  }
  return run;
}

class Run implements Preprocessed {
  readonly macros: MacroTable;
  readonly inclusions: Inclusion[] = [];
  readonly segments: Segment[] = [];
  readonly offBranches: { start: number; end: number }[] = [];
  private readonly budget = new ExpansionBudget();
  private readonly branches: BranchTests;
  /** The paths of the files that said `#pragma once`. */
  private readonly includedOnce = new Set<string>();
  private readonly pushed = new Map<string, (Macro | undefined)[]>();
  private nesting = 0;

  constructor(
    readonly main: SourceFile,
    environment: Environment,
    private readonly includes: IncludeSearch,
    private readonly options: PreprocessOptions,
  ) {
    this.macros = new MacroTable(environment);
    this.branches = new BranchTests(this.macros, includes, this.budget);
  }

  start(): void {
    const { main: file } = this;
    const own = { file, includer: undefined, depth: 0, origin: 0, isGuess: false, isSkimmed: false, segments: [] };
    this.inclusions.push(own);
    for (const { target, macrosOnly } of this.options.forcedIncludes ?? [])
      this.include(target, own, -1, UNCONDITIONAL, macrosOnly);
    this.runRange(own, 0, file.directives.length - 1, UNCONDITIONAL);
  }

  private include(
    target: IncludeTarget,
    includer: Inclusion,
    at: number,
    conditions: Conditions,
    macrosOnly = false,
  ): void {
    const file = target.load();
    if (!file || (file.guard ? this.macros.current(file.guard.name)?.macro : this.includedOnce.has(file.path))) return;
    const depth = includer.depth + 1;
    const origin = depth === 1 ? at : includer.origin;
    // An include that follows code may stand inside a block, and its code is then a part of that block.
    const isSkimmed =
      macrosOnly || includer.isSkimmed || (this.segments.length === 0 && !!this.options.maySkim?.(file, origin));
    const inclusion = {
      file,
      includer,
      depth,
      origin,
      isGuess: includer.isGuess || target.isGuess,
      isSkimmed,
      segments: [],
    };
    checkIncludeDepth(depth);
    checkIncludes(this.inclusions.push(inclusion));
    const inset = file.guard ? 1 : 0;
    this.runRange(inclusion, inset, file.directives.length - 1 - inset, conditions);
  }

  /** Takes the code before each directive from `first` to `last`, and runs all of those directives but the last. */
  private runRange(inclusion: Inclusion, first: number, last: number, conditions: Conditions): void {
    const { file, isSkimmed } = inclusion;
    const { directives } = file;
    let targets: readonly (IncludeTarget | undefined)[] | undefined;
    for (let index = first, directive; index <= last && (directive = directives[index]); index++) {
      if (directive.followsCode && !isSkimmed) {
        const start = directives[index - 1]?.end ?? 0;
        const segment = { inclusion, file, start, end: directive.start, moment: this.macros.now, conditions };
        this.segments.push(segment);
        inclusion.segments.push(segment);
      }
      if (index === last) return;
      if (isSkimmed && directive.nextEffect > index) {
        index = directive.nextEffect - 1;
      } else if (directive.keyword === "include") {
        const target = directive.name
          ? (targets ??= this.includes.targetsOf(file))[index]
          : this.computedTarget(file, directive);
        if (target) this.include(target, inclusion, directive.start, conditions);
      } else if (directive.macro || directive.keyword === "undef") {
        // Headers choose their macros by platform all the time; that makes no registration doubtful.
        this.macros.bind(directive.name, directive.macro, inclusion.depth === 0 ? conditions.assumes : undefined);
      } else if (directive.sibling >= 0) {
        index = this.runGroup(inclusion, index, conditions);
      } else if (directive.keyword === "pragma") {
        this.runPragma(file, directive);
      }
    }
  }

  /** Runs an `#if` with its `#elif`s and `#else`, and gives the position of its `#endif`. */
  private runGroup(inclusion: Inclusion, first: number, outer: Conditions): number {
    const { file } = inclusion;
    const isOwn = inclusion.depth === 0;
    let index = first;
    let assumes: string | undefined;
    let winner: ConditionResult | undefined;
    for (let directive; (directive = file.directives[index]) && directive.sibling >= 0; index = directive.sibling) {
      if (winner && (!isOwn || winner.assumes === undefined)) continue;
      const result = this.branches.test(file, directive, file.directives[index + 1]);
      assumes ??= result.assumes;
      let conditions: Conditions | undefined;
      if (result.holds && !winner) {
        winner = result;
        conditions = assumes === undefined ? outer : { assumes: outer.assumes ?? assumes, off: outer.off };
      } else if (isOwn && (result.holds || result.assumes !== undefined)) {
        const inside = file.directives.slice(index + 1, directive.sibling + 1);
        if (inside.some(({ followsCode }) => followsCode))
          this.offBranches.push({ start: directive.end, end: inside.at(-1)?.start ?? 0 });
        if (this.options.takesOffBranches)
          conditions = { assumes: undefined, off: outer.off ?? result.assumes ?? winner?.assumes };
      }
      if (!conditions) continue;
      checkNesting(++this.nesting);
      this.runRange(inclusion, index + 1, directive.sibling, conditions);
      this.nesting--;
    }
    return index;
  }

  private runPragma(file: SourceFile, directive: Directive): void {
    if (directive.name === "once") this.includedOnce.add(file.path);
    if (directive.name !== "push_macro" && directive.name !== "pop_macro") return;
    const name = file.tokensOf(directive)[2]?.text.slice(1, -1) ?? "";
    const stack = ensure(this.pushed, name, () => []);
    if (directive.name === "push_macro") stack.push(this.macros.current(name)?.macro);
    else if (stack.length > 0) this.macros.bind(name, stack.pop(), undefined);
  }

  /** For `#include MACRO`. */
  private computedTarget(file: SourceFile, directive: Directive): IncludeTarget | undefined {
    const written = spell(Expander.expandAll(file.tokensOf(directive), this.macros, this.macros.now, this.budget));
    return this.includes.find(written, file.path);
  }
}
