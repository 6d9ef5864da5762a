// Every C++ file is read by itself, and many are also included by others. This decides under which file a registration
// counts, so that it counts as often as it would run in a build.
import { unique } from "../../../core/collections";
import { isHeader, isSource } from "../../../syntax/cpp/file-names";
import { siteOf, type Expansion } from "../../../syntax/cpp/lex/token";
import type { Inclusion } from "../../../syntax/cpp/preprocess/segment";
import type { SourceFile } from "../../../syntax/cpp/preprocess/source-file";
import type { ReadFact, Reading } from "../language";
import type { Variant } from "./unit-reader";

export interface FileRoles {
  /** Whether the file is among those that are read by themselves. */
  isListed(file: string): boolean;
  /** Whether it is built into the product, and so is no test, example or benchmark. */
  isMain(file: string): boolean;
}

const NOTHING: Reading = { facts: [] };

export function ownedBy(
  main: SourceFile,
  facts: readonly ReadFact[],
  variants: readonly Variant[],
  roles: FileRoles,
): Reading {
  const codes = unique(variants.map(({ code }) => code));
  const triggers = codes.flatMap((code) => code.triggers.flatMap((at) => code.tokens[at] ?? []));
  if (triggers.length + facts.length === 0) return NOTHING;

  const isUnit = (file: string) => file !== main.path && isSource(file) && roles.isListed(file);
  const isGathered = (inclusion?: Inclusion): boolean =>
    !!inclusion && (isUnit(inclusion.file.path) || isGathered(inclusion.includer));
  const runs = variants.map(({ preprocessed }) => preprocessed.inclusions);
  const inclusionsWith = (test: (inclusion: Inclusion) => boolean) =>
    runs.flatMap((inclusions) => inclusions.filter(test));
  const pathsOf = (chosen: readonly Inclusion[]) =>
    new Set(chosen.map(({ file }) => file.path).filter((path) => path !== main.path));
  const guessed = pathsOf(inclusionsWith(({ isGuess }) => isGuess));
  const marked =
    guessed.size === 0 ? facts : facts.map((read) => (guessed.has(read.fact.span.file) ? asGuessed(read) : read));
  /** The files that register through its macros, as where it defines `OP(name)` and then includes a list of `OP(…)`. */
  const lent = new Set(
    triggers.filter(({ expansion }) => usesMacroOf(main.path, expansion)).map((token) => siteOf(token).file),
  );

  if (isHeader(main.path)) {
    // A header is never compiled alone, so what it includes is left to speak for itself where that can.
    const registersItself =
      lent.size > 0 ||
      triggers.some((token) => siteOf(token).file === main.path) ||
      facts.some(({ fact }) => fact.span.file === main.path);
    const isOwn = (file: string) => file === main.path || lent.has(file);
    return registersItself ? { facts: marked.filter(({ fact }) => isOwn(fact.span.file)) } : NOTHING;
  }

  // A unity build only gathers source files. It is an alternative to compiling each, and those are read already.
  const includesUnit = inclusionsWith(({ file }) => file.isFragment && isUnit(file.path)).length > 0;
  const gathered = pathsOf(includesUnit ? inclusionsWith(isGathered) : []);
  const isBorrowed = ({ fact: { span } }: ReadFact) => gathered.has(span.file) || guessed.has(span.file);
  if (gathered.size + guessed.size > 0 && lent.size === 0 && facts.every(isBorrowed)) return NOTHING;

  const opened = codes.flatMap(({ segments }) => segments.map(({ file }) => file.path));
  // A test that includes a source file does not take it out of the product.
  const mayAbsorb = (file: string) => file !== main.path && (isHeader(file) || roles.isMain(main.path));
  return { facts: marked, absorbs: unique([...opened, ...[...gathered].filter(isSource)]).filter(mayAbsorb) };
}

function usesMacroOf(file: string, expansion: Expansion | undefined): boolean {
  return expansion !== undefined && (expansion.definedIn === file || usesMacroOf(file, expansion.parent));
}

function asGuessed(read: ReadFact): ReadFact {
  return { ...read, flow: { ...read.flow, guessed: true } };
}
