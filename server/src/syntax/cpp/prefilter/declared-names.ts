import { ensure } from "../../../core/collections";
import { FOLLOWS_NAME, NOT_A_TYPE } from "../parse/declaration";
import { MacroTable } from "../preprocess/macro-table";
import { hashOf } from "../lex/intern";
import { outline } from "../parse/outline";
import type { Segment } from "../preprocess/preprocessor";
import { EVERYTHING, OUTSIDE_CLASSES, SegmentSource, type Interest } from "../parse/segment-source";
import type { SourceFile } from "../preprocess/source-file";

interface Declared {
  /** For each name, the classes that may have it as a member. The empty name stands for any namespace. */
  readonly owners: ReadonlyMap<string, readonly string[]>;
  readonly skippedClasses: ReadonlySet<string>;
}

const NO_MACROS = { predefined: new Map(), builtIn: new Map(), opaque: new Set<string>() };

/**
 * A test of whether a file may declare the name, in a namespace or in one of these classes. It goes by the text with no
 * macro expanded and every branch on, so that one answer serves all units and few headers need expanding in each.
 */
export function mayDeclare(name: string, classes: readonly string[]): (file: SourceFile) => boolean {
  const hash = hashOf(name);
  const declares = (file: SourceFile) => {
    const outer = file.derived(declaredOutsideClasses);
    const needsMembers = classes.some((each) => outer.skippedClasses.has(each));
    const found = (needsMembers ? file.derived(declaredAnywhere) : outer).owners.get(name) ?? [];
    return found.some((owner) => owner === "" || classes.includes(owner));
  };
  return (file) => file.mayHave(name, hash) && declares(file);
}

const declaredOutsideClasses = (file: SourceFile) => findDeclared(file, OUTSIDE_CLASSES);
const declaredAnywhere = (file: SourceFile) => findDeclared(file, EVERYTHING);

function findDeclared(file: SourceFile, interest: Interest): Declared {
  const source = new SegmentSource(allCode(file), interest);
  const { tokens, parents, blocks, skippedClasses } = outline(source, new MacroTable(NO_MACROS));
  const ownerIn = (open: number) => {
    const block = blocks.get(open);
    return open < 0 || block?.kind === "namespace" ? "" : block?.kind === "class" ? (block.names[0] ?? "") : undefined;
  };
  const found = new Map<string, string[]>();
  for (const [index, { kind, text }] of tokens.entries()) {
    if (kind !== "identifier") continue;
    const parent = parents[index] ?? -1;
    // A macro's argument may be the name that it declares.
    const isMacroArgument = tokens[parent]?.text === "(" && /^[A-Z][A-Z\d_]+$/.test(tokens[parent - 1]?.text ?? "");
    if (
      !isMacroArgument &&
      (!FOLLOWS_NAME.has(tokens[index + 1]?.text ?? "") || NOT_A_TYPE.test(tokens[index - 1]?.text ?? ""))
    )
      continue;
    const owner = ownerIn(isMacroArgument ? (parents[parent] ?? -1) : parent);
    if (owner !== undefined && !found.get(text)?.includes(owner)) ensure(found, text, () => []).push(owner);
  }
  return { owners: found, skippedClasses };
}

function allCode(file: SourceFile): Segment[] {
  const conditions = { assumes: undefined, off: undefined };
  return file.directives.flatMap(({ followsCode, start: end }, index) =>
    followsCode ? [{ file, start: file.directives[index - 1]?.end ?? 0, end, moment: 0, conditions, depth: 0 }] : [],
  );
}
