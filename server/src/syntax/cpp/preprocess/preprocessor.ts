import { ensure } from "../../../core/collections";
import { macroName } from "./bindings";
import { BranchTests } from "./branch-tests";
import type { Verdict } from "./condition";
import { Expander } from "./expander";
import { tokenize } from "../lex/lexer";
import { checkIncludeDepth, checkIncludes, checkNesting } from "../limits";
import type { Macro } from "./macro";
import { MacroTable, type Environment } from "./macro-table";
import type { Directive, FindInclude, SourceFile } from "./source-file";
import { spell } from "../lex/token";

/** Why a stretch of a file is read. */
interface Conditions {
  readonly assumes: string | undefined;
  readonly off: string | undefined;
}

/** Code between two directives that the compiler would see. */
export interface Segment {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
  readonly moment: number;
  readonly conditions: Conditions;
  /** 0 in the unit's own file, 1 in what that includes, and so on. */
  readonly depth: number;
}

export function isSameSegment(a: Segment, b: Segment | undefined): boolean {
  return a.file === b?.file && a.start === b.start && a.conditions.assumes === b.conditions.assumes;
}

/** A translation unit with its directives run and none of its code tokenized yet. */
export interface Preprocessed {
  readonly main: SourceFile;
  readonly macros: MacroTable;
  /** Of the unit's own file, and of the headers that were not skimmed. */
  readonly segments: readonly Segment[];
  /** Every file reached, in that order. */
  readonly files: readonly SourceFile[];
  /** For each of `files`, the depth at which it first was. */
  readonly depths: readonly number[];
  /** The files with segments that a guess at an `#include` led to. */
  readonly guessed: readonly SourceFile[];
  /** The branches of the unit's own file that were taken, by offset. */
  readonly taken: ReadonlySet<number>;
  /** Those that another value of an undecided macro would have turned on. */
  readonly assumedOff: readonly { readonly start: number; readonly end: number }[];
  /** Also of a header that was skimmed, for which all directives run again. */
  segmentsOf(file: SourceFile): readonly Segment[];
  /** Whether all that has been asked so far would be the same in an environment that predefines the same names. */
  holdsIn(environment: Environment): boolean;
}

let runs = 0;

const UNCONDITIONAL: Conditions = { assumes: undefined, off: undefined };

interface PreprocessOptions {
  /**
   * Whether a header's code is of no interest. Such a header is skimmed: it gives no segments, and an `#if` around mere
   * code is not evaluated, so that most configurations need no run of their own.
   */
  readonly maySkim?: (header: SourceFile) => boolean;
  /** Also reads the branches of the unit's own file that are off only by assumption, and marks them so. */
  readonly widened?: boolean;
  /** Told of the files that were reached, even if a limit ended the run. */
  readonly onEnd?: (files: readonly SourceFile[]) => void;
}

export function preprocess(
  main: SourceFile,
  environment: Environment,
  findInclude: FindInclude,
  options: PreprocessOptions = {},
): Preprocessed {
  const run = new Run(main, environment, findInclude, options);
  try {
    run.enter(main, UNCONDITIONAL, 0);
  } finally {
    options.onEnd?.(run.files);
  }
  run.macros.seal();
  return run;
}

class Run implements Preprocessed {
  readonly macros: MacroTable;
  readonly segments: Segment[] = [];
  readonly files: SourceFile[] = [];
  readonly depths: number[] = [];
  readonly guessed: SourceFile[] = [];
  readonly taken = new Set<number>();
  readonly assumedOff: { start: number; end: number }[] = [];
  private readonly branches: BranchTests;
  private readonly number = ++runs;
  private readonly pushed = new Map<string, (Macro | undefined)[]>();
  private unskimmed: Preprocessed | undefined;
  private sawOwnCode = false;
  private includes = 0;
  private nesting = 0;
  private openGuesses = 0;

  constructor(
    readonly main: SourceFile,
    private readonly environment: Environment,
    private readonly findInclude: FindInclude,
    private readonly options: PreprocessOptions,
  ) {
    this.macros = new MacroTable(environment);
    this.branches = new BranchTests(this.macros, findInclude);
  }

  segmentsOf(file: SourceFile): readonly Segment[] {
    const { main, environment, findInclude, options } = this;
    if (options.maySkim) this.unskimmed ??= preprocess(main, environment, findInclude, { widened: options.widened });
    return (this.unskimmed ?? this).segments.filter((segment) => segment.file === file);
  }

  holdsIn(environment: Environment): boolean {
    return this.macros.holdsIn(environment) && (this.unskimmed?.holdsIn(environment) ?? true);
  }

  enter(file: SourceFile, conditions: Conditions, depth: number): void {
    if (file.doneIn === this.number) return;
    checkIncludeDepth(depth);
    checkIncludes(++this.includes);
    if (file.reachedIn !== this.number) {
      file.reachedIn = this.number;
      this.files.push(file);
      this.depths.push(depth);
    }
    // An include that follows code may stand inside a block, and is then part of it.
    const skims = depth > 0 && (depth > 1 || !this.sawOwnCode) && this.options.maySkim?.(file);
    if (skims) return this.skimHeader(file, conditions, depth);
    if (this.openGuesses > 0) this.guessed.push(file);
    this.runThrough(file, 0, file.directives.length - 1, conditions, depth);
  }

  private skimHeader(file: SourceFile, conditions: Conditions, depth: number): void {
    const { guard, directives, includesOnly } = file;
    const last = directives.length - 1;
    if (guard !== undefined && this.macros.current(guard.subject)) return this.skim(file, 0, last, conditions, depth);
    if (includesOnly?.by === this.findInclude) return this.skimIncludes(file, includesOnly.files, conditions, depth);
    if (guard === undefined) this.skim(file, 0, last, conditions, depth);
    else this.skim(file, 1, last - 1, conditions, depth);
    if (file.hasIncludesOnly && directives.every((each) => each.keyword !== "include" || each.includedBy))
      file.includesOnly = { by: this.findInclude, files: includedBy(directives) };
  }

  /** Takes the code before each directive from `first` to `last`, and runs all of those but the last. */
  private runThrough(file: SourceFile, first: number, last: number, conditions: Conditions, depth: number): void {
    const { directives } = file;
    for (let index = first, directive; index <= last && (directive = directives[index]); index++) {
      if (directive.followsCode) {
        const start = directives[index - 1]?.end ?? 0;
        this.segments.push({ file, start, end: directive.start, moment: this.macros.now, conditions, depth });
        this.sawOwnCode ||= depth === 0;
      }
      if (index === last) return;
      if (directive.sibling >= 0) index = this.runGroup(file, index, conditions, depth, false);
      else this.run(file, directive, conditions, depth);
    }
  }

  /** Most headers only include others, and a plain list of those is run several times faster than their directives. */
  private skimIncludes(file: SourceFile, included: readonly SourceFile[], conditions: Conditions, depth: number): void {
    file.doneIn = this.number;
    if (file.guard !== undefined) this.macros.bind(file.guard.subject, file.guard.macro, undefined);
    for (let index = 0, each; (each = included[index]); index++)
      if (each.doneIn !== this.number) this.enter(each, conditions, depth + 1);
  }

  /** Runs those directives from `first` up to `last` that can change a macro. */
  private skim(file: SourceFile, first: number, last: number, conditions: Conditions, depth: number): void {
    const { directives } = file;
    for (let index = first, directive; index < last && (directive = directives[index]); index++) {
      if (directive.nextEffect > index) index = directive.nextEffect - 1;
      else if (directive.sibling >= 0) index = this.runGroup(file, index, conditions, depth, true);
      else if (directive.includedBy !== this.findInclude) this.run(file, directive, conditions, depth);
      else if (directive.included && directive.included.doneIn !== this.number)
        this.enter(directive.included, conditions, depth + 1);
    }
  }

  private run(file: SourceFile, directive: Directive, conditions: Conditions, depth: number): void {
    if (directive.keyword === "include") {
      const guesses = directive.includedBy !== this.findInclude && this.resolve(file, directive) === "guess";
      if (guesses) this.openGuesses++;
      if (directive.included) this.enter(directive.included, conditions, depth + 1);
      if (guesses) this.openGuesses--;
    } else if (directive.macro || directive.keyword === "undef") {
      const guarded = (directive.macro ?? this.macros.current(directive.subject)?.macro)?.guards;
      if (guarded) guarded.doneIn = directive.macro ? this.number : 0;
      // Headers choose their macros by platform all the time; that makes no registration doubtful.
      this.macros.bind(directive.subject, directive.macro, depth === 0 ? conditions.assumes : undefined);
    } else if (directive.keyword === "pragma") {
      this.runPragma(file, directive);
    }
  }

  /** Only an include that is sure and spelled out is marked as known, and so takes the short ways of `skim`. */
  private resolve(file: SourceFile, directive: Directive): "guess" | "sure" {
    const { findInclude } = this;
    const computed = directive.name === "" ? this.computedInclude(file, directive) : undefined;
    const path = computed?.slice(1, -1) ?? directive.name;
    const found = (directive.included = findInclude(path, file));
    const isGuess =
      found &&
      (computed?.startsWith("<") ?? file.isAngled(directive)) &&
      findInclude.isGuess?.(path, file.path, found.path);
    directive.includedBy = isGuess || directive.name === "" ? undefined : findInclude;
    return isGuess ? "guess" : "sure";
  }

  private runPragma(file: SourceFile, directive: Directive): void {
    if (directive.name === "once") file.doneIn = this.number;
    if (directive.name !== "push_macro" && directive.name !== "pop_macro") return;
    const name = macroName(file.tokensOf(directive)[2]?.text.slice(1, -1) ?? "");
    const stack = ensure(this.pushed, name.text, () => []);
    if (directive.name === "push_macro") stack.push(this.macros.current(name)?.macro);
    else if (stack.length > 0) this.macros.bind(name, stack.pop(), undefined);
  }

  /** Runs an `#if` with its `#elif`s and `#else`, and gives the index of its `#endif`. */
  private runGroup(file: SourceFile, first: number, outer: Conditions, depth: number, skims: boolean): number {
    let index = first;
    let assumes: string | undefined;
    let winner: Verdict | undefined;
    for (let directive; (directive = file.directives[index]) && directive.sibling >= 0; index = directive.sibling) {
      if (winner && (depth > 0 || winner.assumes === undefined)) continue;
      const verdict = this.branches.test(file, directive, file.directives[index + 1]);
      let conditions: Conditions | undefined;
      if (verdict.holds && !winner) {
        winner = verdict;
        assumes ??= verdict.assumes;
        conditions = assumes === undefined ? outer : { assumes: outer.assumes ?? assumes, off: outer.off };
        if (depth === 0) this.taken.add(directive.end);
      } else if (depth === 0 && (verdict.holds || verdict.assumes !== undefined)) {
        this.assumedOff.push({ start: directive.end, end: file.directives[directive.sibling]?.start ?? 0 });
        if (this.options.widened)
          conditions = { assumes: undefined, off: outer.off ?? verdict.assumes ?? winner?.assumes };
      }
      assumes ??= verdict.assumes;
      if (!conditions) continue;
      checkNesting(++this.nesting);
      if (skims) this.skim(file, index + 1, directive.sibling, conditions, depth);
      else this.runThrough(file, index + 1, directive.sibling, conditions, depth);
      this.nesting--;
    }
    return index;
  }

  /** With its quotes or angle brackets. */
  private computedInclude(file: SourceFile, directive: Directive): string {
    const tokens = tokenize(file.path, file.text, directive.rest, directive.end);
    return spell(Expander.expandAll(tokens, this.macros, this.macros.now));
  }
}

function includedBy(directives: readonly Directive[]): SourceFile[] {
  return directives.flatMap(({ included }) => included ?? []);
}
