// Code as a file spells it: no macro is expanded, and every `#if` branch is on. That is the same in all configurations and
// for all includers, so what is learned from it can be kept with the file.
import { countLeading, ensure } from "../../../core/collections";
import { afterPlainCode, step } from "../lex/characters";
import type { Segment } from "../preprocess/segment";
import type { SourceFile } from "../preprocess/source-file";
import { Code, type TokenRange, type TranslationUnit } from "./code";
import { outline, type Outline } from "./outline";
import { DECLARATIONS, type CodeChoice } from "./segment-source";

/** A function's braces and what is between them. */
export interface Body extends TokenRange {
  /** Whether the token stands under an `#if` that opens within the body. */
  isUnderIf(index: number): boolean;
}

/** Where a body is written. It holds no tokens, unless a macro made the body. */
export type BodyPlace = Stretch | TokenRange;

interface Stretch {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

const NO_MACROS = { at: () => undefined };
const NO_TRIGGERS = new Set<string>();
const EVERYTHING: CodeChoice = { keepsSegment: () => true, keepsBody: () => true };

/** The whole file, without its function bodies. */
export function writtenDeclarations(file: SourceFile): Outline {
  return outline(segmentsOf({ file, start: 0, end: file.text.length }), NO_MACROS, NO_TRIGGERS, DECLARATIONS);
}

/** `braces` are those of a function in a `Code`, which has mostly left out what is between them. */
export function placeOfBody(braces: TokenRange): BodyPlace | undefined {
  const { code, from, to } = braces;
  const [open, close] = [code.tokens[from], code.tokens[to - 1]];
  if (!open || !close || code.partner(from) !== to - 1) return undefined;
  if (open.expansion) return braces;
  const file = close.expansion || close.file !== open.file ? undefined : code.segmentAt(open)?.file;
  return file && { file, start: open.start, end: close.end };
}

/**
 * Runs `read` once for each body of a file, however many configurations, includers and registrations ask for it. `read` gets
 * the statements up to the one at the offset that `lastSought` finds in the body's text. With none, nothing is tokenized.
 */
export function bodyReader<T>(
  lastSought: (text: string, parameters: readonly string[]) => number | undefined,
  read: (body: Body, parameters: readonly string[]) => T,
): (place: BodyPlace, parameters: readonly string[], unit: TranslationUnit) => T | undefined {
  const resultsByOffset = () => new Map<string, T | undefined>();
  return (place, parameters, unit) => {
    if ("code" in place) return read({ ...place, isUnderIf: () => false }, parameters);
    return ensure(place.file.derived(resultsByOffset), `${place.start} ${parameters.join()}`, () => {
      const last = lastSought(place.file.text.slice(place.start, place.end), parameters);
      const body = last === undefined ? undefined : bodyAt(place, cutAfter(place, place.start + last), unit);
      return body && read(body, parameters);
    });
  };
}

/** An offset outside any inner block, comment or literal that lies past the statement around `offset`. */
function cutAfter({ file: { text }, start, end }: Stretch, offset: number): number {
  const semicolon = text.indexOf(";", offset);
  if (semicolon < 0) return end - 1;
  let at = start;
  for (let depth = 0; (at = afterPlainCode(text, at)) < end; at = step(text, at)) {
    if (depth === 1 && at > semicolon) break;
    if (text[at] === "{") depth++;
    else if (text[at] === "}") depth--;
  }
  return Math.min(at, end - 1);
}

/** Without what stands between `cut` and the closing brace. Undefined where braces pair up only within single `#if` branches. */
function bodyAt(stretch: Stretch, cut: number, unit: TranslationUnit): Body | undefined {
  const segments = [...segmentsOf({ ...stretch, end: cut }), ...segmentsOf({ ...stretch, start: stretch.end - 1 })];
  const code = new Code(unit, outline(segments, NO_MACROS, NO_TRIGGERS, EVERYTHING));
  const to = code.tokens.length;
  if (code.partner(0) !== to - 1) return undefined;
  const { directives } = stretch.file;
  const branches = directives.filter(
    ({ start, sibling }) => stretch.start < start && start < stretch.end && sibling >= 0,
  );
  const isUnderIf = (index: number) => {
    const offset = code.tokens[index]?.start ?? 0;
    return branches.some(({ end, sibling }) => end <= offset && offset < (directives[sibling]?.start ?? 0));
  };
  return { code, from: 0, to, isUnderIf };
}

function segmentsOf({ file, start, end }: Stretch): Segment[] {
  const inclusion = { file, includer: undefined, depth: 0, origin: 0, isGuess: false, isSkimmed: false, segments: [] };
  const conditions = { assumes: undefined, off: undefined };
  const segments: Segment[] = [];
  let at = countLeading(file.directives, (directive) => directive.start < start);
  for (let from = start, directive; from < end && (directive = file.directives[at++]); from = directive.end) {
    if (directive.followsCode)
      segments.push({ inclusion, file, start: from, end: Math.min(directive.start, end), moment: 0, conditions });
  }
  return segments;
}
