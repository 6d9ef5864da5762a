import { ensure } from "../../../core/collections";
import type { Span } from "../../../core/span";
import { Code, type Omissions } from "./code";
import { mayDeclare } from "../prefilter/declared-names";
import { Derivable } from "../derivable";
import { isInert, Names } from "../prefilter/inert-use";
import { narrowing } from "../prefilter/narrowing";
import { outline } from "./outline";
import { isSameSegment, type Preprocessed, type Segment } from "../preprocess/preprocessor";
import { EVERYTHING, OUTSIDE_CLASSES, SegmentSource, type Interest } from "./segment-source";
import type { SourceFile } from "../preprocess/source-file";
import { anyBetween, type Vocabulary } from "../prefilter/vocabulary";

/** The words that make text worth reading. */
export interface Lexicon {
  /** The readers' `words`, and the headers' macros that lead to one. */
  readonly shared: Vocabulary;
  /** Those, the readers' `localWords`, and the leading macros of the unit's own file. */
  readonly own: Vocabulary;
  /** How deep a list may be included that uses those macros. It is mostly included by the file that defines them. */
  readonly listDepth: number;
  /** Whether a header defines a macro that leads to a word and is not among them, as a vendored one may. */
  readonly hasUnlistedMacros: (header: SourceFile) => boolean;
}

/** The source files that may define what a header declares, each as a unit of its own. */
type FindCompanions = (header: string, name: string) => Iterable<Unit>;

/** Ends a reading that needs something that was left out. */
class LeftOut extends Error {}

/** One translation unit in one configuration. It tokenizes only what is asked for, and notes what that was. */
export class Unit extends Derivable {
  readonly file: string;
  private ownCode: Code | undefined;
  private readonly headers = new Map<SourceFile, Code>();
  private readonly sought = new Map<string, (file: SourceFile) => boolean>();
  private nearestFirst: readonly SourceFile[] | undefined;

  constructor(
    readonly preprocessed: Preprocessed,
    private readonly lexicon: Lexicon,
    readonly companions: FindCompanions,
  ) {
    super();
    this.file = preprocessed.main.path;
  }

  get code(): Code {
    return (this.ownCode ??= this.tokenize(this.preprocessed.segments, this.ownInterest()));
  }

  /** Runs `work` on the code less its inert classes and macro uses, and again on all of it if it asks for those. */
  read<T>(work: (code: Code) => T): T {
    const { macros, segments, files } = this.preprocessed;
    if (files.some(this.lexicon.hasUnlistedMacros)) return work(this.code);
    const names = new Names();
    const interest = this.ownInterest({
      isMacro: ({ text, moment }) => macros.at(text, moment)?.macro !== undefined && !this.lexicon.own.has(text),
      isInert: (use) => isInert(use, macros, this.lexicon.own, names),
    });
    const whole = () => {
      throw new LeftOut();
    };
    try {
      return work((this.ownCode = this.tokenize(segments, interest, { names, whole })));
    } catch (error) {
      if (!(error instanceof LeftOut)) throw error;
      this.ownCode = undefined;
      return work(this.code);
    }
  }

  /** Whether the identifier starts a registration, or is a macro that leads to one. */
  isWord(text: string): boolean {
    return this.lexicon.shared.has(text);
  }

  /** The code of each included file that may declare the name in a namespace or one of the classes, nearest first. */
  *headersDeclaring(name: string, classes: readonly string[]): Iterable<Code> {
    const { files, depths, main } = this.preprocessed;
    const declares = ensure(this.sought, [...classes, name].join(), () => mayDeclare(name, classes));
    this.nearestFirst ??= [...files.keys()]
      .sort((a, b) => (depths[a] ?? 0) - (depths[b] ?? 0))
      .flatMap((at) => files[at] ?? [])
      .filter((file) => file !== main);
    for (const file of this.nearestFirst) if (declares(file)) yield this.header(file).withMembersOf(classes);
  }

  textOf(path: string): string | undefined {
    return this.preprocessed.files.find((file) => file.path === path)?.text;
  }

  /** Whether all that has been read of this unit would read the same in another configuration. */
  readsTheSameIn(other: Preprocessed): boolean {
    const { macros, segments, files } = this.preprocessed;
    if (!sameSegments(this.relevant(segments), this.relevant(other.segments))) return false;
    for (const header of this.headers.keys()) {
      if (!sameSegments(this.preprocessed.segmentsOf(header), other.segmentsOf(header))) return false;
    }
    if (this.sought.size > 0) {
      const known = new Set(files);
      const added = other.files.filter((file) => !known.has(file));
      if ([...this.sought.values()].some((declares) => added.some(declares))) return false;
    }
    return macros.agreesWith(other.macros);
  }

  /** Where another configuration only lacks some declarations: whether it has what was read at a place. */
  narrowedTo(other: Preprocessed): ((place: Span) => boolean) | undefined {
    const select = ({ segments, macros }: Preprocessed) => ({ segments: this.relevant(segments), macros });
    return this.code.wasSearched ? undefined : narrowing(select(this.preprocessed), select(other), this.code.source);
  }

  /** Whether a branch of the unit's own file that was left out may register something. */
  mayRegisterIn({ start, end }: { start: number; end: number }): boolean {
    const { code } = this;
    if (anyBetween(this.lexicon.own.offsetsIn(this.preprocessed.main), start, end)) return true;
    const next = code.tokens.findIndex((token) => !token.expansion && token.file === this.file && token.start >= end);
    const body =
      code.text(next) === "}" && code.block(code.partner(next))?.kind === "function"
        ? code.partner(next)
        : code.functionAround(next);
    return body >= 0 && this.isWord(code.text(code.partner(body - 1) - 1));
  }

  private relevant(segments: readonly Segment[]): Segment[] {
    const opened = new Set(this.code.segments.map((segment) => segment.file));
    return segments.filter((segment) => opened.has(segment.file) || this.wants(segment));
  }

  /** Whether the code is part of the unit, and not just searched for names. */
  private wants({ file, depth }: Segment): boolean {
    return depth === 0 || wordsIn(file, depth, this.lexicon).length > 0;
  }

  private ownInterest(uses?: Interest["uses"]): Interest {
    const { own } = this.lexicon;
    return {
      wants: (segment) => this.wants(segment),
      wordsIn: ({ file, depth }, body) => (body === "class" ? own.offsetsIn(file) : wordsIn(file, depth, this.lexicon)),
      isWord: (text) => own.has(text),
      skipsClasses: uses !== undefined,
      uses,
    };
  }

  private header(file: SourceFile): Code {
    return ensure(this.headers, file, () => this.openHeader(file));
  }

  private openHeader(file: SourceFile): Code {
    const segments = this.preprocessed.segmentsOf(file);
    let whole: Code | undefined;
    return this.tokenize(segments, OUTSIDE_CLASSES, { whole: () => (whole ??= this.tokenize(segments, EVERYTHING)) });
  }

  private tokenize(segments: readonly Segment[], interest: Interest, omissions?: Omissions): Code {
    const source = new SegmentSource(segments, interest);
    return new Code(this, outline(source, this.preprocessed.macros), source, omissions);
  }
}

function wordsIn(file: SourceFile, depth: number, { own, shared, listDepth }: Lexicon): readonly number[] {
  return (depth === 0 || (depth <= listDepth && mayBeList(file)) ? own : shared).offsetsIn(file);
}

export function maySkim(header: SourceFile, { shared }: Lexicon): boolean {
  return !mayBeList(header) && shared.offsetsIn(header).length === 0;
}

/** A source file, or a header with no guard, may be included anywhere, for the sake of the macros there. */
function mayBeList({ isGuarded, isSource }: SourceFile): boolean {
  return isSource || !isGuarded;
}

function sameSegments(ours: readonly Segment[], theirs: readonly Segment[]): boolean {
  return ours.length === theirs.length && ours.every((segment, at) => isSameSegment(segment, theirs[at]));
}
