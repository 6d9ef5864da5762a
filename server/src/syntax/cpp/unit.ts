import { ensure, uniqueBy } from "../../core/collections";
import { Derivable } from "./derivable";
import { Code, type TranslationUnit } from "./parse/code";
import { outline } from "./parse/outline";
import { seemsToDeclare } from "./parse/declared-names";
import { DECLARATIONS, type CodeChoice } from "./parse/segment-source";
import { MacroMemo } from "./preprocess/macro-memo";
import type { MacroLookup } from "./preprocess/macro-table";
import type { Preprocessed } from "./preprocess/preprocessor";
import { SegmentTokens, type Inclusion, type Segment } from "./preprocess/segment";
import type { SourceFile } from "./preprocess/source-file";
import {
  expandsToTrigger,
  identifiersIn,
  mentionsTrigger,
  triggersIn,
  type Triggers,
  type TriggerSet,
} from "./triggers";

/** The source files that may define a name which a header declares. Each can be opened as a unit of its own. */
export type FindCompanions<T extends Unit = Unit> = (
  header: string,
  name: string,
) => Iterable<{ readonly file: SourceFile; readonly open: () => T }>;

const NO_TRIGGERS: TriggerSet = new Set();

/** For each header, by the segments that it gave: whether they expand to a trigger. */
const memosOf = () => new Map<string, MacroMemo<boolean | undefined>>();

/**
 * One translation unit in one configuration, read the plain way: every header and every function body is expanded, to
 * see whether a trigger comes out. Those where one does make up `code`, together with the rest of the unit's own file.
 * `FilteredUnit` gives the same answers with less work.
 */
export class Unit extends Derivable implements TranslationUnit {
  readonly main: SourceFile;
  readonly file: string;
  protected macros: MacroLookup;
  private ownCode: Code | undefined;
  private nearestFirst: readonly SourceFile[] | undefined;
  private readonly headerCodes = new Map<SourceFile, Code>();

  constructor(
    readonly preprocessed: Preprocessed,
    protected readonly triggers: Triggers,
    private readonly findCompanions: FindCompanions,
  ) {
    super();
    this.main = preprocessed.main;
    this.file = preprocessed.main.path;
    this.macros = preprocessed.macros;
  }

  get code(): Code {
    const kept = new Map<Inclusion, boolean>();
    return (this.ownCode ??= this.codeOf(this.preprocessed.segments, this.triggers.all, {
      keepsSegment: ({ inclusion }) =>
        inclusion.depth === 0 || ensure(kept, inclusion, () => this.keepsHeader(inclusion)),
      keepsBody: (body) => this.keepsBody(body),
    }));
  }

  isTrigger(text: string): boolean {
    return this.triggers.global.has(text);
  }

  textOf(path: string): string | undefined {
    return this.preprocessed.inclusions.find(({ file }) => file.path === path)?.file.text;
  }

  findInFiles<T>(find: (file: SourceFile) => T | undefined): T | undefined {
    for (const { file } of this.preprocessed.inclusions) {
      const found = find(file);
      if (found !== undefined) return found;
    }
    return undefined;
  }

  *headersDeclaring(name: string, classes: readonly string[]): Iterable<Code> {
    for (const file of this.filesWith(name)) {
      if (seemsToDeclare(file, name, classes))
        yield ensure(this.headerCodes, file, () => this.codeOf(this.segmentsOf(file), NO_TRIGGERS, DECLARATIONS));
    }
  }

  *companionsOf(header: string, name: string): Iterable<Code> {
    for (const { open } of this.findCompanions(header, name)) yield open().code;
  }

  companionFilesOf(header: string, name: string): SourceFile[] {
    return Array.from(this.findCompanions(header, name), ({ file }) => file);
  }

  protected keepsBody(body: readonly Segment[]): boolean {
    const { all } = this.triggers;
    return expandsToTrigger(new SegmentTokens(body), this.macros, all) ?? this.mentionsTrigger(body, all);
  }

  protected keepsHeader({ file, segments }: Inclusion): boolean {
    const triggers = triggersIn(file, this.triggers);
    const macroAt = (name: string, position: number) => this.macros.at(name, segments[position]?.moment ?? 0);
    const memo = ensure(file.derived(memosOf), segments.map(({ start }) => start).join(), () => new MacroMemo());
    const expands = memo.get(
      (name, position) => macroAt(name, position)?.macro,
      (ask) => {
        const tokens = new SegmentTokens(segments);
        const at = (name: string) => (ask(name, tokens.position), macroAt(name, tokens.position));
        return expandsToTrigger(tokens, { at }, triggers);
      },
    );
    return expands ?? this.mentionsTrigger(segments, triggers);
  }

  /** The included files, those first that are included most directly. */
  protected get headers(): readonly SourceFile[] {
    return (this.nearestFirst ??= uniqueBy(this.preprocessed.inclusions, ({ file }) => file.path)
      .slice(1)
      .sort((a, b) => a.depth - b.depth)
      .map(({ file }) => file));
  }

  protected filesWith(name: string): readonly SourceFile[] {
    return this.headers.filter((file) => file.hasWord(name));
  }

  protected segmentsOf(header: SourceFile): readonly Segment[] {
    return segmentsIn(this.preprocessed, header);
  }

  protected mentionsTrigger(segments: readonly Segment[], triggers: TriggerSet): boolean {
    return mentionsTrigger(identifiersIn(segments), this.preprocessed.macros, triggers);
  }

  private codeOf(segments: readonly Segment[], triggers: TriggerSet, choice: CodeChoice): Code {
    return new Code(this, outline(segments, this.macros, triggers, choice));
  }
}

export function segmentsIn({ segments }: Preprocessed, header: SourceFile): Segment[] {
  return segments.filter(({ file }) => file === header);
}
