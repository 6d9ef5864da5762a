import { ensure, unique } from "../../../core/collections";
import type { Code } from "../../../syntax/cpp/parse/code";
import { isSource } from "../../../syntax/cpp/file-names";
import type { Environment } from "../../../syntax/cpp/preprocess/macro-table";
import { preprocess, type Preprocessed } from "../../../syntax/cpp/preprocess/preprocessor";
import type { CppReader } from "../../../syntax/cpp/reader";
import type { FindInclude, SourceFile } from "../../../syntax/cpp/preprocess/source-file";
import { maySkim, Unit, type Lexicon } from "../../../syntax/cpp/parse/unit";
import { baseName } from "../../files/paths";
import type { Headers } from "./headers";
import { collectFacts, type ReadFact, type RecordedFiles } from "../language";
import { mergeConfigurations } from "./merge-configurations";

const COMPANION_ENDINGS = [".cc", ".cpp", ".cxx", ".cu"];

export interface Configuration {
  readonly name: string;
  readonly environment: Environment;
}

export interface UnitReading {
  readonly facts: readonly ReadFact[];
  /** The other files whose code was read, and the source files on the way to them. */
  readonly includes: readonly string[];
  /** All its facts are from included source files and their headers, or from what a guess led to. */
  readonly onlyGathers: boolean;
}

/** What all configurations of one unit share. */
interface Build {
  readonly readers: readonly CppReader[];
  readonly headers: Headers;
  readonly lexicon: Lexicon;
  readonly recorded: RecordedFiles;
  readonly find: FindInclude;
  /** See `Words.isUnit`. */
  readonly isUnit: (file: string) => boolean;
}

/** One configuration's reading. Its unit may be another's, whose code has all of its own. */
interface Variant extends Configuration {
  readonly preprocessed: Preprocessed;
  readonly unit: Unit;
  readonly facts: readonly ReadFact[];
}

/** Reads a file once for each configuration in which it differs, and once more for branches that none turns on. */
export function readUnit(main: SourceFile, configurations: readonly Configuration[], build: Build): UnitReading {
  const variants: Variant[] = [];
  // The first configuration defines least, so its code is often a part of a later one's.
  for (const configuration of configurations.toReversed())
    variants.unshift(readVariant(main, configuration, variants, build));
  const units = unique(variants.map(({ unit }) => unit));
  const opened = units.flatMap(({ code }) => code.segments.map(({ file }) => file.path));
  const gathered = new Set(units.flatMap(({ preprocessed }) => gatheredIn(preprocessed, build)));
  const facts = [...mergeConfigurations(variants), ...readOffBranches(main, variants, build)];
  const guessed = new Set(variants.flatMap(({ preprocessed }) => preprocessed.guessed.map(({ path }) => path)));
  guessed.delete(main.path);
  const marked = (read: ReadFact) =>
    guessed.has(read.fact.span.file) ? { ...read, flow: { ...read.flow, guessed: true } } : read;
  return {
    facts: guessed.size > 0 ? facts.map(marked) : facts,
    // In a unity build, a source file with no word of its own may still include a registration.
    includes: unique([...opened, ...[...gathered].filter(isSource)]).filter((file) => file !== main.path),
    onlyGathers:
      gathered.size + guessed.size > 0 &&
      facts.every(({ fact: { span } }) => gathered.has(span.file) || guessed.has(span.file)),
  };
}

/** The listed source files that a unit includes, and the files that it first reaches through those. */
function gatheredIn({ main, files, depths }: Preprocessed, { isUnit }: Build): string[] {
  const gathered: string[] = [];
  let sourceDepth = Infinity;
  for (let at = 1, file; (file = files[at]); at++) {
    // A cycle of includes may lead back to the unit's own file.
    if (file.isSource && file.path === main.path) continue;
    const depth = depths[at] ?? 0;
    if (depth <= sourceDepth) sourceDepth = file.isSource && isUnit(file.path) ? depth : Infinity;
    if (depth >= sourceDepth) gathered.push(file.path);
  }
  return gathered;
}

function readVariant(
  main: SourceFile,
  { name, environment }: Configuration,
  known: readonly Variant[],
  build: Build,
): Variant {
  const read = known.filter(({ unit, preprocessed }) => unit.preprocessed === preprocessed);
  const holding = read.find(({ preprocessed }) => preprocessed.holdsIn(environment));
  const preprocessed = holding?.preprocessed ?? run(main, environment, build);
  const variant = (unit: Unit, facts: readonly ReadFact[]) => ({ name, environment, preprocessed, unit, facts });
  if (holding) return variant(holding.unit, holding.facts);
  for (const { unit, facts } of read) {
    if (unit.readsTheSameIn(preprocessed)) return variant(unit, facts);
    const has = unit.narrowedTo(preprocessed);
    const kept = has && facts.filter(({ fact }) => has(fact.span));
    if (kept) return variant(unit, kept);
  }
  const unit = toUnit(preprocessed, environment, build);
  const facts = unit.read((code) => factsIn(code, build));
  return variant(unit, facts);
}

/** The facts in the branches that are off by assumption in every configuration. */
function readOffBranches(main: SourceFile, variants: readonly Variant[], build: Build): ReadFact[] {
  const covered = new Set(variants.flatMap(({ preprocessed }) => [...preprocessed.taken]));
  const off: ReadFact[] = [];
  for (const { environment, preprocessed, unit } of variants) {
    if (!preprocessed.assumedOff.some((branch) => !covered.has(branch.start) && unit.mayRegisterIn(branch))) continue;
    const widened = run(main, environment, build, true);
    const uncovered = widened.assumedOff.filter(({ start }) => !covered.has(start));
    for (const { topic, key, fact, flow } of toUnit(widened, environment, build).read((code) =>
      factsIn(code.focusedOnOff(), build),
    )) {
      const isNew = uncovered.some(({ start, end }) => start <= fact.span.start && fact.span.start < end);
      if (isNew && flow.off !== undefined) off.push({ topic, key, fact, flow, only: [] });
    }
    for (const { start } of uncovered) covered.add(start);
  }
  return off;
}

function factsIn(code: Code, { readers }: Build): ReadFact[] {
  return collectFacts((sink) => readers.forEach((reader) => reader.read(code, sink)));
}

function run(
  main: SourceFile,
  environment: Environment,
  { find, recorded, lexicon }: Build,
  widened = false,
): Preprocessed {
  return preprocess(main, environment, find, {
    widened,
    maySkim: (header) => maySkim(header, lexicon),
    onEnd: (files) => recorded.dependOn(files),
  });
}

function toUnit(preprocessed: Preprocessed, environment: Environment, build: Build): Unit {
  const opened = new Map<SourceFile, Unit>();
  return new Unit(preprocessed, build.lexicon, function* companions(header, name) {
    const stem = header.replace(/\.[^./]*$/, "");
    for (const ending of COMPANION_ENDINGS) {
      const beside = build.recorded.exists(stem + ending) ? [stem + ending] : undefined;
      for (const path of beside ?? build.recorded.withSuffix(baseName(stem) + ending)) {
        build.recorded.dependOn([{ path }]);
        const source = path === preprocessed.main.path ? undefined : build.headers.load(path);
        if (source?.text.includes(name))
          yield ensure(opened, source, () => toUnit(run(source, environment, build), environment, build));
      }
    }
  });
}
