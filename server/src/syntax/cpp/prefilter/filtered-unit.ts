import { ensure } from "../../../core/collections";
import { hashOf } from "../lex/intern";
import type { Code } from "../parse/code";
import type { Preprocessed } from "../preprocess/preprocessor";
import type { Inclusion, Segment } from "../preprocess/segment";
import type { SourceFile } from "../preprocess/source-file";
import type { Triggers, TriggerSet } from "../triggers";
import { segmentsIn, Unit, type FindCompanions } from "../unit";
import { IdentifierFilter } from "./identifier-filter";
import type { KnownMacros, UnitNames } from "./known-macros";
import { MacroQuestions, pairMoments, type MomentPair } from "./same-configuration";

/** One run of the preprocessor in which the headers that cannot register were skimmed. */
export interface SkimmedRun {
  readonly preprocessed: Preprocessed;
  /** Runs it again with nothing skimmed. */
  whole(): Preprocessed;
  readonly companions: FindCompanions<FilteredUnit>;
}

const filterOf = ({ text }: SourceFile) => new IdentifierFilter(text);

/**
 * A `Unit` that expands a header or a function's body only where a registering name is written in it. It also keeps each
 * question that the readers ask, so that it can tell whether another configuration would give them the same answers.
 */
export class FilteredUnit extends Unit {
  private readonly questions: MacroQuestions;
  /** Each says whether another configuration's unit gives the answer that this one gave. */
  private readonly answers: ((other: FilteredUnit) => boolean)[] = [];
  private readonly headersByName = new Map<string, readonly SourceFile[]>();
  private readonly openedHeaders: SourceFile[] = [];
  private whole: Preprocessed | undefined;

  constructor(
    private readonly run: SkimmedRun,
    triggers: Triggers,
    private readonly known: KnownMacros,
    private readonly names: UnitNames,
  ) {
    super(run.preprocessed, triggers, run.companions);
    this.macros = this.questions = new MacroQuestions(run.preprocessed.macros);
  }

  /** Whether all that has been read of this unit would be read the same from the other. */
  readsTheSameAs(other: FilteredUnit): boolean {
    const pairs: MomentPair[] | undefined = pairMoments(this.preprocessed.segments, other.preprocessed.segments);
    if (!pairs || !this.answers.every((isSameIn) => isSameIn(other))) return false;
    for (const header of this.openedHeaders) {
      const inHeader = pairMoments(this.wholeSegmentsOf(header), other.wholeSegmentsOf(header));
      if (!inHeader) return false;
      for (const pair of inHeader) pairs.push(pair);
    }
    return this.questions.agreeWith(other.preprocessed.macros, pairs);
  }

  override findInFiles<T>(find: (file: SourceFile) => T | undefined): T | undefined {
    const found = super.findInFiles(find);
    this.answers.push((other) => other.findInFiles(find) === found);
    return found;
  }

  override *companionsOf(header: string, name: string): Iterable<Code> {
    let position = 0;
    for (const { open } of this.run.companions(header, name)) {
      const companion = open();
      const at = position++;
      this.answers.push((other) => {
        const theirs = [...other.run.companions(header, name)][at]?.open();
        return theirs !== undefined && companion.readsTheSameAs(theirs);
      });
      yield companion.code;
    }
  }

  protected override keepsBody(body: readonly Segment[]): boolean {
    return body.some((part) => this.names.own.occurIn(part)) && super.keepsBody(body);
  }

  protected override keepsHeader(inclusion: Inclusion): boolean {
    const { file, origin } = inclusion;
    const names = origin > this.names.firstDefine ? this.names.own : this.known.namesFor(file);
    return names.offsetsIn(file).length > 0 && super.keepsHeader(inclusion);
  }

  protected override filesWith(name: string): readonly SourceFile[] {
    return ensure(this.headersByName, name, () => {
      const hash = hashOf(name);
      const ours = this.headers.filter((file) => file.derived(filterOf).mayHave(hash) && file.hasWord(name));
      this.answers.push((other) => {
        const theirs = other.filesWith(name);
        return theirs.length === ours.length && theirs.every((file, at) => file === ours[at]);
      });
      return ours;
    });
  }

  protected override segmentsOf(header: SourceFile): readonly Segment[] {
    this.openedHeaders.push(header);
    return this.wholeSegmentsOf(header);
  }

  protected override mentionsTrigger(segments: readonly Segment[], triggers: TriggerSet): boolean {
    // This looks at the whole macro table, past `questions`.
    this.answers.push(() => false);
    return super.mentionsTrigger(segments, triggers);
  }

  private wholeSegmentsOf(header: SourceFile): readonly Segment[] {
    return segmentsIn((this.whole ??= this.run.whole()), header);
  }
}
