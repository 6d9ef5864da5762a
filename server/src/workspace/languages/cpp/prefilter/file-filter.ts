// Most C++ files register nothing, and this tells so without preprocessing them. A file can expand to a trigger only if
// its code, or that of something it includes, has a registering name: a trigger, or a macro that leads to one.
import { ensure } from "../../../../core/collections";
import { isHeader } from "../../../../syntax/cpp/file-names";
import { KnownMacros, type UnitNames } from "../../../../syntax/cpp/prefilter/known-macros";
import type { Environments } from "../../../../syntax/cpp/preprocess/environment";
import type { IncludeSearch } from "../../../../syntax/cpp/preprocess/includes";
import type { SourceFile } from "../../../../syntax/cpp/preprocess/source-file";
import type { CppReader } from "../../../../syntax/cpp/reader";
import type { Triggers } from "../../../../syntax/cpp/triggers";
import type { Files } from "../../../files/files";
import type { Compilation, Configuration } from "../compilations";
import type { Headers } from "../headers";

export class FileFilter {
  readonly known: KnownMacros;
  /** What `isQuiet` has found. Where includes lead depends on the search folders. */
  private quiet = new WeakMap<IncludeSearch, Map<SourceFile, boolean>>();
  private readonly learnedFlags = new WeakSet<readonly Configuration[]>();
  private latest: { readonly main: SourceFile; readonly names: UnitNames } | undefined;
  private isPrepared = false;

  constructor(
    private readonly readers: readonly CppReader[],
    triggers: Triggers,
    private readonly environments: Environments,
    private readonly files: Files,
    private readonly headers: Headers,
  ) {
    this.known = new KnownMacros(triggers, environments.opaque);
  }

  /** Each new registering name has all headers searched again, so the listed headers' macros are learned in one go. */
  prepare(): void {
    if (this.isPrepared) return;
    this.isPrepared = true;
    const listed = [...this.files.list.sources].filter(isHeader);
    this.learnFrom([this.environments.prelude, ...listed.flatMap((path) => this.headers.target(path).load() ?? [])]);
  }

  /** True only where no configuration, and no branch that is off, can expand to a trigger. */
  rulesOut(main: SourceFile, compilation: Compilation): boolean {
    const { includes, forcedIncludes } = compilation;
    if (this.readers.some(({ lookAlikes }) => lookAlikes && hasInCode(main, lookAlikes))) return false;
    this.learnFlags(compilation);
    const included = [...forcedIncludes.flatMap(({ target }) => target.load() ?? []), ...includedBy(main, includes)];
    // A first pass learns the macros of the headers that are not listed, which may make an earlier header register.
    for (const header of included) this.isQuiet(header, includes);
    if (hasComputedInclude(main) || !included.every((header) => this.isQuiet(header, includes))) return false;
    const { own, firstDefine } = this.namesIn(main);
    return (
      own.offsetsIn(main).length === 0 &&
      !main.directives.some(({ keyword, start }) => keyword === "include" && start > firstDefine)
    );
  }

  /** Whether no registering name is in the code of the header, or of any that it may include under some `#if`. */
  isQuiet(header: SourceFile, includes: IncludeSearch): boolean {
    for (;;) {
      const verdicts = ensure(this.quiet, includes, () => new Map());
      const verdict = verdicts.get(header);
      if (verdict !== undefined) return verdict;
      const includers = unjudgedFrom(header, includes, verdicts);
      if (this.learnFrom([...includers.keys()])) continue;
      const isLoud = (file: SourceFile) =>
        verdicts.has(file)
          ? !verdicts.get(file)
          : hasComputedInclude(file) || this.known.namesFor(file).offsetsIn(file).length > 0;
      const loud = new Set([...includers.keys()].filter(isLoud));
      // A set's iteration takes in what is added on the way.
      for (const file of loud) for (const includer of includers.get(file) ?? []) loud.add(includer);
      for (const file of includers.keys()) verdicts.set(file, !loud.has(file));
    }
  }

  namesIn(main: SourceFile): UnitNames {
    if (this.latest?.main !== main) this.latest = { main, names: this.known.namesIn(main) };
    return this.latest.names;
  }

  /** Says whether there are more registering names now. */
  learnFrom(headers: readonly SourceFile[]): boolean {
    const { size } = this.known;
    const grew = this.known.learnFrom(headers);
    if (grew) this.forgetHeaders();
    if (this.known.size > size) this.latest = undefined;
    return grew;
  }

  forgetHeaders(): void {
    this.quiet = new WeakMap();
    this.latest = undefined;
  }

  learnFlags({ configurations }: Compilation): void {
    if (this.learnedFlags.has(configurations)) return;
    this.learnedFlags.add(configurations);
    const bindings = configurations.flatMap(({ environment }) => [...environment.predefined.values()]);
    if (this.known.learn(bindings.flatMap(({ macro }) => macro ?? []))) this.forgetHeaders();
  }
}

/** The files that the header leads to, each with those of them that include it. The walk stops at those with a verdict. */
function unjudgedFrom(
  header: SourceFile,
  includes: IncludeSearch,
  verdicts: ReadonlyMap<SourceFile, boolean>,
): Map<SourceFile, SourceFile[]> {
  const includers = new Map<SourceFile, SourceFile[]>([[header, []]]);
  for (const file of includers.keys()) {
    if (!verdicts.has(file))
      for (const included of includedBy(file, includes)) ensure(includers, included, () => []).push(file);
  }
  return includers;
}

function includedBy(file: SourceFile, includes: IncludeSearch): SourceFile[] {
  return includes.targetsOf(file).flatMap((target) => target?.load() ?? []);
}

function hasInCode(file: SourceFile, pattern: RegExp): boolean {
  return (
    pattern.test(file.text) &&
    file.inCode(Array.from(file.text.matchAll(new RegExp(pattern, "g")), ({ index }) => index)).length > 0
  );
}

/** `#include MACRO` may lead anywhere. */
function hasComputedInclude({ directives }: SourceFile): boolean {
  return directives.some(({ keyword, name }) => keyword === "include" && name === "");
}
