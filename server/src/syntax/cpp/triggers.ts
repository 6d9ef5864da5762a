import { LimitError } from "../../core/errors";
import { drain, Lexer } from "./lex/lexer";
import { Expander } from "./preprocess/expander";
import type { MacroLookup, MacroTable } from "./preprocess/macro-table";
import { SegmentTokens, type Segment } from "./preprocess/segment";
import type { SourceFile } from "./preprocess/source-file";

export type TriggerSet = ReadonlySet<string>;

export interface TriggerLists {
  /**
   * The identifiers that start a registration, such as `TORCH_LIBRARY`. The reader is given a function's body, or an
   * included header, only if one of them is in it once its macros are expanded.
   */
  readonly triggers: readonly string[];
  /**
   * Triggers that the framework's own headers also have, such as `Library`. A guarded header that has only these is read
   * by itself, and not as a part of each file that includes it.
   */
  readonly localTriggers?: readonly string[];
}

/** The identifiers that start a registration, for all readers together. */
export interface Triggers {
  readonly all: TriggerSet;
  /** Without the readers' `localTriggers`. */
  readonly global: TriggerSet;
}

export function triggersOf(readers: readonly TriggerLists[]): Triggers {
  const global = new Set(readers.flatMap((reader) => reader.triggers));
  return { global, all: new Set([...global, ...readers.flatMap((reader) => reader.localTriggers ?? [])]) };
}

/** The triggers that make an included file a part of the unit's code. */
export function triggersIn(header: SourceFile, { all, global }: Triggers): TriggerSet {
  return header.isFragment ? all : global;
}

/** Expands the code until a trigger comes out. Undefined where the expansion passes a limit first. */
export function expandsToTrigger(
  tokens: SegmentTokens,
  macros: MacroLookup,
  triggers: TriggerSet,
): boolean | undefined {
  try {
    const expander = new Expander(tokens, macros);
    for (let token; (token = expander.next());) if (triggers.has(token.text)) return true;
    return false;
  } catch (error) {
    if (error instanceof LimitError) return undefined;
    throw error;
  }
}

/** For code that is too large to expand: whether it names a trigger, or a macro that does, however indirectly. */
export function mentionsTrigger(names: Iterable<string>, macros: MacroTable, triggers: TriggerSet): boolean {
  const reached = new Set(names);
  // A set's iteration takes in what is added on the way.
  for (const name of reached) {
    if (triggers.has(name)) return true;
    for (const macro of macros.definitionsOf(name)) for (const inner of macro.mentions) reached.add(inner);
  }
  return false;
}

export function identifiersIn(segments: readonly Segment[]): string[] {
  return drain(new SegmentTokens(segments)).flatMap(({ kind, text }) => (kind === "identifier" ? [text] : []));
}

/** Those outside its directives, under any `#if`. */
export function identifiersOf({ path, text, directives }: SourceFile): Set<string> {
  const names = new Set<string>();
  for (const [at, { start }] of directives.entries()) {
    const lexer = new Lexer(path, text, directives[at - 1]?.end ?? 0, start);
    for (let token; (token = lexer.next());) if (token.kind === "identifier") names.add(token.text);
  }
  return names;
}
