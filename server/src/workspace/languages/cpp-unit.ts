import { ensure, unique } from "../../core/collections";
import type { Environment } from "../../syntax/cpp/macro-table";
import { preprocess, type Preprocessed } from "../../syntax/cpp/preprocessor";
import type { CppReader } from "../../syntax/cpp/reader";
import type { FindInclude, SourceFile } from "../../syntax/cpp/source-file";
import { maySkim, Unit, type Lexicon } from "../../syntax/cpp/unit";
import { baseName } from "../paths";
import type { Headers } from "./cpp-headers";
import { collectFacts, type ReadFact, type Reading, type RecordedFiles } from "./language";
import { mergeConfigurations } from "./merge-configurations";

const COMPANION_ENDINGS = [".cc", ".cpp", ".cxx", ".cu"];

export interface Configuration {
  readonly name: string;
  readonly environment: Environment;
}

/** What all configurations of one unit share. */
interface Build {
  readonly readers: readonly CppReader[];
  readonly headers: Headers;
  readonly lexicon: Lexicon;
  readonly recorded: RecordedFiles;
  readonly find: FindInclude;
}

/** One configuration's reading. Its unit may be another's, whose code has all of its own. */
interface Variant extends Configuration {
  readonly preprocessed: Preprocessed;
  readonly unit: Unit;
  readonly facts: readonly ReadFact[];
}

/** Reads a file once for each configuration in which it differs, and once more for branches that none turns on. */
export function readUnit(main: SourceFile, configurations: readonly Configuration[], build: Build): Reading {
  const factsOf = (unit: Unit) =>
    unit.read((code) => collectFacts((sink) => build.readers.forEach((reader) => reader.read(code, sink))));
  const read: { unit: Unit; facts: readonly ReadFact[] }[] = [];
  const readIn = ({ name, environment }: Configuration): Variant => {
    const holding = read.find(({ unit }) => unit.preprocessed.holdsIn(environment));
    const preprocessed = holding?.unit.preprocessed ?? run(main, environment, build);
    const variant = (unit: Unit, facts: readonly ReadFact[]) => ({ name, environment, preprocessed, unit, facts });
    if (holding) return variant(holding.unit, holding.facts);
    for (const { unit, facts } of read) {
      if (unit.readsTheSameIn(preprocessed)) return variant(unit, facts);
      const has = unit.narrowedTo(preprocessed);
      if (has)
        return variant(
          unit,
          facts.filter(({ fact }) => has(fact.span)),
        );
    }
    const unit = toUnit(preprocessed, environment, build);
    const facts = factsOf(unit);
    read.push({ unit, facts });
    return variant(unit, facts);
  };
  // The first configuration defines least, so its code is often a part of a later one's.
  const runs = configurations.toReversed().map(readIn).reverse();

  const covered = new Set(runs.flatMap(({ preprocessed }) => [...preprocessed.taken]));
  const off: ReadFact[] = [];
  for (const { environment, preprocessed, unit } of runs) {
    if (!preprocessed.assumedOff.some((branch) => !covered.has(branch.start) && unit.mayRegisterIn(branch))) continue;
    const widened = run(main, environment, build, true);
    const isNew = ({ flow, fact }: ReadFact) =>
      flow.off !== undefined &&
      widened.assumedOff.some(
        ({ start, end }) => !covered.has(start) && start <= fact.span.start && fact.span.start < end,
      );
    for (const each of factsOf(toUnit(widened, environment, build)).filter(isNew)) off.push({ ...each, only: [] });
    for (const { start } of widened.assumedOff) covered.add(start);
  }

  const opened = read.flatMap(({ unit }) => unit.code.segments.map((segment) => segment.file.path));
  return {
    facts: [...mergeConfigurations(runs), ...off],
    absorbs: unique(opened).filter((file) => file !== main.path),
  };
}

function run(
  main: SourceFile,
  environment: Environment,
  { find, recorded, lexicon }: Build,
  widened = false,
): Preprocessed {
  return preprocess(main, environment, find, {
    widened,
    maySkim: (header, depth) => maySkim(header, depth, lexicon),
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
