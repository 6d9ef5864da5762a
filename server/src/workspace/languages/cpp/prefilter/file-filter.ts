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
import { ComputedIncludes, hasComputedInclude } from "./computed-includes";

export class FileFilter {
  readonly known: KnownMacros;
  readonly computed: ComputedIncludes;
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
    this.computed = new ComputedIncludes(this.known);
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
    const included = [
      ...forcedIncludes.flatMap(({ target }) => target.load() ?? []),
      ...this.includedBy(main, includes),
    ];
    // A first pass learns the macros of the headers that are not listed, which may make an earlier header register.
    for (const header of included) this.isQuiet(header, includes);
    const computed = this.computed.targetsOf(main, includes);
    if (!computed || ![...included, ...computed].every((header) => this.isQuiet(header, includes))) return false;
    if (!this.computed.holdIn(main)) return false;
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
      const includers = unjudgedFrom(header, (file) => this.includedBy(file, includes), verdicts);
      const { size } = this.known;
      if (this.learnFrom([...includers.keys()])) continue;
      // A macro that was just learned may show where a computed include leads, and the walk has not been there.
      if (this.known.size > size && [...includers.keys()].some(hasComputedInclude)) continue;
      const isLoud = (file: SourceFile) =>
        verdicts.has(file)
          ? !verdicts.get(file)
          : !this.computed.targetsOf(file, includes) || this.known.namesFor(file).offsetsIn(file).length > 0;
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

  /** Says whether that outdates the verdicts on headers. */
  learnFrom(headers: readonly SourceFile[]): boolean {
    return this.learning(() => this.known.learnFrom(headers));
  }

  forgetHeaders(): void {
    this.quiet = new WeakMap();
    this.latest = undefined;
  }

  learnFlags({ configurations }: Compilation): void {
    if (this.learnedFlags.has(configurations)) return;
    this.learnedFlags.add(configurations);
    const bindings = configurations.flatMap(({ environment }) => [...environment.predefined.values()]);
    this.learning(() => this.known.learn(bindings.flatMap(({ macro }) => macro ?? [])));
  }

  /** `learn` says whether there are more registering names now. */
  private learning(learn: () => boolean): boolean {
    const { size } = this.known;
    const grew = learn();
    if (this.known.size === size) return false;
    this.latest = undefined;
    const isOutdated = this.computed.areOutdated() || grew;
    if (isOutdated) this.forgetHeaders();
    return isOutdated;
  }

  private includedBy(file: SourceFile, includes: IncludeSearch): SourceFile[] {
    const spelled = includes.targetsOf(file).flatMap((target) => target?.load() ?? []);
    return spelled.concat(this.computed.targetsOf(file, includes) ?? []);
  }
}

/** The files that the header leads to, each with those of them that include it. The walk stops at those with a verdict. */
function unjudgedFrom(
  header: SourceFile,
  includedBy: (file: SourceFile) => readonly SourceFile[],
  verdicts: ReadonlyMap<SourceFile, boolean>,
): Map<SourceFile, SourceFile[]> {
  const includers = new Map<SourceFile, SourceFile[]>([[header, []]]);
  for (const file of includers.keys()) {
    if (!verdicts.has(file)) for (const included of includedBy(file)) ensure(includers, included, () => []).push(file);
  }
  return includers;
}

function hasInCode(file: SourceFile, pattern: RegExp): boolean {
  return (
    pattern.test(file.text) &&
    file.inCode(Array.from(file.text.matchAll(new RegExp(pattern, "g")), ({ index }) => index)).length > 0
  );
}
