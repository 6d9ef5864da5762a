import type { Span } from "../../../core/span";
import { Derivable } from "../derivable";
import { spell, type Token } from "../lex/token";
import type { Segment } from "../preprocess/segment";
import type { SourceFile } from "../preprocess/source-file";
import type { Block, Outline } from "./outline";
import { SegmentIndex } from "./segment-index";

/** The tokens of `code` from index `from` up to, and without, `to`. */
export interface TokenRange {
  readonly code: Code;
  readonly from: number;
  readonly to: number;
}

/** A source file with all that it includes, in one configuration. */
export interface TranslationUnit extends Derivable {
  readonly main: SourceFile;
  /** The path of `main`. */
  readonly file: string;
  /** Whether the identifier is among some reader's `triggers`. */
  isTrigger(text: string): boolean;
  /** The text of one of its files. */
  textOf(path: string): string | undefined;
  /** The first value that `find` gives for one of its files. */
  findInFiles<T>(find: (file: SourceFile) => T | undefined): T | undefined;
  /** The code of each included file that seems to declare the name, in a namespace or one of the classes. Nearest first. */
  headersDeclaring(name: string, classes: readonly string[]): Iterable<Code>;
  /** The code of the source files that may define a name which the header declares: `ops.cc` for `ops.h`. */
  companionsOf(header: string, name: string): Iterable<Code>;
  /** Those files themselves, which spares preprocessing them. */
  companionFilesOf(header: string, name: string): readonly SourceFile[];
}

/**
 * Macro-expanded C++: a unit's own file with the headers that register something, or one header that a look-up opened.
 * A function's body is just `{` `}` unless it has a trigger or is one `return`. `>>` is two tokens.
 */
export class Code extends Derivable {
  readonly tokens: readonly Token[];
  /** Those that gave tokens. */
  readonly segments: readonly Segment[];
  private segmentIndex: SegmentIndex | undefined;

  constructor(
    readonly unit: TranslationUnit,
    private readonly outline: Outline,
  ) {
    super();
    this.tokens = outline.tokens;
    this.segments = outline.segments;
  }

  /** The indices of the triggers in it, in no order. */
  get triggers(): number[] {
    return [...this.outline.triggers.values()].flat();
  }

  /** The one in which a span starts. */
  segmentAt(span: Span): Segment | undefined {
    return (this.segmentIndex ??= new SegmentIndex(this.segments)).at(span);
  }

  /** Empty beyond either end. */
  text(index: number): string {
    return (index >= 0 && this.tokens[index]?.text) || "";
  }

  isIdentifier(index: number): boolean {
    return this.tokens[index]?.kind === "identifier";
  }

  /** The indices of an identifier, in order. */
  uses(name: string): readonly number[] {
    const { sought, triggers } = this.outline;
    return (sought.has(name) ? triggers : this.derived(occurrencesIn)).get(name) ?? [];
  }

  /** The indices of the names that pass the test and that a parenthesis follows. A macro among them was not found. */
  calls(test: (name: string) => boolean): readonly number[] {
    return this.outline.calls.filter((index) => test(this.text(index)));
  }

  /** The indices of the names that a parenthesis follows directly in a namespace or class, as a function's does. */
  declaringCalls(): readonly number[] {
    return this.outline.calls.filter((index) => {
      const parent = this.parent(index);
      const kind = parent < 0 ? "namespace" : this.text(parent) === "{" && this.block(parent)?.kind;
      return kind === "namespace" || kind === "class";
    });
  }

  /** The opening braces of its classes. */
  classBraces(): number[] {
    return [...this.outline.blocks].flatMap(([open, { kind }]) => (kind === "class" ? [open] : []));
  }

  /** The bracket that matches the one at `index`. -1 for any other token, and in half-typed code. */
  partner(index: number): number {
    return index < 0 ? -1 : (this.outline.partners[index] ?? -1);
  }

  /** The bracket that is open around a token, or -1. */
  parent(index: number): number {
    return this.outline.parents[index] ?? -1;
  }

  block(openBrace: number): Block | undefined {
    return this.outline.blocks.get(openBrace);
  }

  /** The index after the token, or after the whole group that it opens. */
  after(index: number): number {
    return Math.max(index, this.partner(index)) + 1;
  }

  range(from: number, to: number): TokenRange {
    return { code: this, from, to };
  }

  /** The names of the namespaces and classes around a token, outermost first. */
  scopeAt(index: number): string[] {
    const names: string[] = [];
    for (let open = this.parent(index); open >= 0; open = this.parent(open)) {
      names.unshift(...(this.block(open)?.names ?? []));
    }
    return names;
  }

  /** The opening brace of the function body around a token, or -1. */
  functionAround(index: number): number {
    let open = this.parent(index);
    while (open >= 0 && this.block(open)?.kind !== "function") open = this.parent(open);
    return open;
  }
}

function occurrencesIn({ tokens }: Code): ReadonlyMap<string, readonly number[]> {
  const occurrences = new Map<string, number[]>();
  tokens.forEach(({ kind, text }, index) => {
    if (kind === "identifier" && !occurrences.get(text)?.push(index)) occurrences.set(text, [index]);
  });
  return occurrences;
}

export function tokensOf({ code, from, to }: TokenRange): readonly Token[] {
  return code.tokens.slice(from, to);
}

/** After macro expansion, with single spaces where the source has any. */
export function textOf(range: TokenRange): string {
  return spell(range.code.tokens, range.from, range.to);
}

/** The place in the user's code: what a macro made is at that macro's outermost use. */
export function spanOf({ code, from, to }: TokenRange): Span {
  const first = code.tokens[from] ?? code.tokens.at(-1);
  if (!first) return { file: code.unit.file, start: 0, end: 0 };
  const last = code.tokens[Math.max(from, to - 1)] ?? first;
  const { file, start, end } = first.expansion?.use ?? first;
  const close = last.expansion?.use ?? last;
  return { file, start, end: close.file === file && start <= close.end ? close.end : end };
}

/**
 * The text that spells exactly these tokens, in the user's code, a macro's argument or a macro's body.
 * Undefined where they were put together from several places. An edit in a macro's body affects its every use.
 */
export function spelledSpan({ code, from, to }: TokenRange): Span | undefined {
  const first = from < to ? code.tokens[from] : undefined;
  if (!first) return undefined;
  const { file, start } = first;
  let end = start;
  for (let index = from, token; index < to && (token = code.tokens[index]); index++) {
    if (token.synthetic || token.file !== file || token.end < end) return undefined;
    if (token.start > end && !isBlank(code.unit.textOf(file)?.slice(end, token.start))) return undefined;
    end = token.end;
  }
  return { file, start, end };
}

function isBlank(text: string | undefined): boolean {
  return text !== undefined && /^(?:[\s\\]|\/\/.*\n|\/\*[^*]*\*\/)*$/.test(text);
}

/** The text whose deletion removes just this statement, with its semicolon. Undefined where more would go or break. */
export function removalOf(statement: TokenRange): Span | undefined {
  const { code, from } = statement;
  const useOf = (index: number) => code.tokens[index]?.expansion?.use;
  const opensStatement = /^[;{}]?$/.test(code.text(from - 1)) || endsMacroCall(code, from - 1);
  if (!opensStatement || (useOf(from) && useOf(from - 1) === useOf(from))) return undefined;

  let to = statement.to;
  const use = useOf(to - 1);
  while (use && useOf(to) === use && code.text(to) === ";") to++;
  if (use && useOf(to) === use) return undefined;
  if (code.text(to) === ";" && !useOf(to)) to++;
  else if (!/^[;}]$/.test(code.text(to - 1)) && !endsMacroCall(code, to - 1)) return undefined;

  const span = spanOf(code.range(from, to));
  return span.end <= (code.segmentAt(span)?.end ?? -1) ? span : undefined;
}

/** A call of an unexpanded macro may be a whole statement with no semicolon. */
function endsMacroCall(code: Code, index: number): boolean {
  return code.text(index) === ")" && /^[A-Z][A-Z\d_]+$/.test(code.text(code.partner(index) - 1));
}
