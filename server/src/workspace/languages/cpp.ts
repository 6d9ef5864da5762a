import { ensure, unique } from "../../core/collections";
import { Stage } from "../../core/scope";
import { createEnvironment, type Defines } from "../../syntax/cpp/environment";
import { isCpp, isHeader } from "../../syntax/cpp/file-names";
import type { Environment } from "../../syntax/cpp/macro-table";
import { preprocess, type Preprocessed } from "../../syntax/cpp/preprocessor";
import type { CppReader } from "../../syntax/cpp/reader";
import type { FindInclude, SourceFile } from "../../syntax/cpp/source-file";
import { maySkim, Unit, type Lexicon } from "../../syntax/cpp/unit";
import type { Files } from "../files";
import { baseName, isWithin } from "../paths";
import { roleOf } from "../scopes";
import type { Settings } from "../settings";
import { Headers } from "./cpp-headers";
import { Words } from "./cpp-words";
import { collectFacts, type Language, type ReadFact, type Reading, type RecordedFiles } from "./language";
import { mergeVariants } from "./merge-configurations";

const COMPANION_ENDINGS = [".cc", ".cpp", ".cxx", ".cu"];

export function cppLanguage(readers: readonly CppReader[], files: Files, settings: Settings): Language {
  const headers = new Headers(files);
  const environments = new Map<string, Environment>();
  let words: Words | undefined;

  const finderFor = (file: string): FindInclude =>
    headers.finder([...settings.flags.includePaths, ...(settings.compiledWith?.(file)?.includePaths ?? [])]);

  const environmentFor = (file: string, configuration: Defines): Environment => {
    const cuda: Defines = /\.cu(?:h|\.cc)?$/.test(file) ? { __CUDACC__: "1" } : {};
    const defines = { ...configuration, ...cuda, ...settings.compiledWith?.(file)?.defines, ...settings.flags.defines };
    return ensure(environments, JSON.stringify(defines), () => createEnvironment(defines, readers, words?.prelude));
  };

  const includesLeadOut = () =>
    !files.list.coversRoot ||
    settings.compiledWith !== undefined ||
    settings.flags.includePaths.some((path) => !settings.folders.some((folder) => isWithin(path, folder)));

  return {
    stage: Stage.build,
    claims: isCpp,
    read(file, recorded) {
      words ??= new Words(readers, files, headers, includesLeadOut() ? finderFor : undefined);
      const text = words.rulesOut(file) ? undefined : recorded.text(file);
      if (text === undefined) return { facts: [] };
      const includesSome = !isHeader(file) && words.includesRegistrations(text);
      if (!includesSome && !words.own.occursIn(text)) return { facts: [] };
      const main = headers.scan(file, text);
      const lexicon = { shared: words.shared, own: words.own.grownBy([main]) };
      // An included list may use the file's own macros, so those are reason enough to read a source file.
      const hasOwnMacros = !isHeader(file) && lexicon.own !== words.own;
      if (!includesSome && !hasOwnMacros && lexicon.own.offsetsIn(main).length === 0) return { facts: [] };
      const build = { readers, headers, lexicon, recorded, find: finderFor(file) };
      const builds = [...settings.judged].map(([name, defines]) => ({
        name,
        environment: environmentFor(file, defines),
      }));
      const reading = readUnit(main, builds, build);
      const mayAbsorb = (other: string) => !isHeader(file) && (isHeader(other) || roleOf(file, settings) === "main");
      // A header is never compiled alone, so another header that it includes speaks for itself.
      const { registers } = words;
      const isBorrowed = ({ fact: { span } }: ReadFact) => isHeader(file) && span.file !== file && registers(span.file);
      const facts = reading.facts.filter((read) => !isBorrowed(read));
      return { facts, absorbs: reading.absorbs?.filter(mayAbsorb) };
    },
    forget(changes) {
      return [...headers.forget(changes), ...(words?.update(changes.map(({ file }) => file)) ?? [])];
    },
  };
}

interface Build {
  readonly readers: readonly CppReader[];
  readonly headers: Headers;
  readonly lexicon: Lexicon;
  readonly recorded: RecordedFiles;
  readonly find: FindInclude;
}

/** Reads a file once for each configuration in which it differs, and once more for branches that none turns on. */
function readUnit(
  main: SourceFile,
  configurations: readonly { name: string; environment: Environment }[],
  build: Build,
): Reading {
  const factsOf = (unit: Unit) =>
    collectFacts((sink) => build.readers.forEach((reader) => reader.read(unit.code, sink)));
  const variants: { unit: Unit; configurations: string[]; facts: ReadFact[] }[] = [];
  const runs = configurations.map(({ name, environment }) => {
    let variant = variants.find(({ unit }) => unit.preprocessed.holdsIn(environment));
    const preprocessed = variant?.unit.preprocessed ?? run(main, environment, build);
    variant ??= variants.find(({ unit }) => unit.readsTheSameIn(preprocessed));
    if (!variant) {
      const unit = toUnit(preprocessed, environment, build);
      variants.push((variant = { unit, configurations: [], facts: factsOf(unit) }));
    }
    variant.configurations.push(name);
    return { environment, preprocessed, unit: variant.unit };
  });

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
    for (const read of factsOf(toUnit(widened, environment, build)).filter(isNew)) off.push({ ...read, only: [] });
    for (const { start } of widened.assumedOff) covered.add(start);
  }

  const opened = variants.flatMap(({ unit }) => unit.code.segments.map((segment) => segment.file.path));
  return {
    facts: [
      ...mergeVariants(
        variants,
        configurations.map(({ name }) => name),
      ),
      ...off,
    ],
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
    onEnter: (path) => recorded.dependOn(path),
  });
}

function toUnit(preprocessed: Preprocessed, environment: Environment, build: Build): Unit {
  const opened = new Map<SourceFile, Unit>();
  return new Unit(preprocessed, build.lexicon, function* companions(header, name) {
    const stem = header.replace(/\.[^./]*$/, "");
    for (const ending of COMPANION_ENDINGS) {
      const beside = build.recorded.exists(stem + ending) ? [stem + ending] : undefined;
      for (const path of beside ?? build.recorded.withSuffix(baseName(stem) + ending)) {
        build.recorded.dependOn(path);
        const source = path === preprocessed.main.path ? undefined : build.headers.load(path);
        if (source?.text.includes(name))
          yield ensure(opened, source, () => toUnit(run(source, environment, build), environment, build));
      }
    }
  });
}
