import { ensure, unique } from "../../../core/collections";
import { LimitError } from "../../../core/errors";
import { Stage } from "../../../core/scope";
import { createEnvironment, type Defines } from "../../../syntax/cpp/preprocess/environment";
import { isCpp, isHeader, isSource } from "../../../syntax/cpp/file-names";
import { filesNamedIn } from "../../../syntax/cpp/prefilter/named-files";
import type { CppReader } from "../../../syntax/cpp/reader";
import type { SourceFile } from "../../../syntax/cpp/preprocess/source-file";
import type { Lexicon } from "../../../syntax/cpp/parse/unit";
import type { Files } from "../../files/files";
import { isWithin } from "../../files/paths";
import { roleOf } from "../../settings/scopes";
import type { Settings } from "../../settings/settings";
import { Headers } from "./headers";
import { readUnit, type Configuration, type UnitReading } from "./read-unit";
import { Words, type KnownWords } from "./prefilter/words";
import type { Language, Reading, RecordedFiles } from "../language";

const MANY_WORDS = 8;

interface Glance {
  readonly text: string;
  readonly needsUpdate: boolean;
  readonly includesSome: boolean;
}

/** Decides which C++ files are worth reading, and with which macros and include paths. */
export function cppLanguage(readers: readonly CppReader[], files: Files, settings: Settings): Language {
  const headers = new Headers(files);
  const builds = new Map<string, readonly Configuration[]>();
  let words: Words | undefined;
  /** The files that passed a limit after their words had marked them as worth reading. */
  const pastLimit = new Set<string>();

  const pathsOf = (file: string) => [
    ...settings.flags.includePaths,
    ...(settings.compiledWith?.(file)?.includePaths ?? []),
  ];

  const buildsFor = (file: string) => {
    const cuda: Defines = /\.cu(?:h|\.cc)?$/.test(file) ? { __CUDACC__: "1" } : {};
    const own = { ...cuda, ...settings.compiledWith?.(file)?.defines };
    return ensure(builds, JSON.stringify(own), () =>
      [...settings.judged].map(([name, defines]) => ({
        name,
        environment: createEnvironment({ ...defines, ...own, ...settings.flags.defines }, readers, words?.prelude),
      })),
    );
  };

  let allPaths: readonly string[] | undefined;
  /** A header is compiled with the flags of whichever file includes it. */
  const searchedFrom = (file: string) =>
    settings.compiledWith && isHeader(file)
      ? (allPaths ??= unique([...files.list.sources].flatMap(pathsOf)))
      : pathsOf(file);

  const leadsOut = () =>
    files.list.beside.length > 0 ||
    settings.compiledWith !== undefined ||
    settings.flags.includePaths.some((path) => !settings.folders.some((folder) => isWithin(path, folder)));

  const wordsOf = (known?: KnownWords) =>
    (words ??= new Words(readers, files, headers, { searchedFrom, leadsOut }, known));

  /** Undefined for most files: they have no word, and include nothing that may register. */
  const glanceAt = (file: string): Glance | undefined => {
    const words = wordsOf();
    const text = words.rulesOut(file) ? undefined : files.text(file);
    if (text === undefined) return undefined;
    const named = filesNamedIn(text);
    const needsUpdate = words.outside.hasNewAmong(named, file);
    const includesSome = words.registering.hasOneAmong(named, file);
    return needsUpdate || includesSome || words.own.occursIn(text) ? { text, needsUpdate, includesSome } : undefined;
  };

  /** In a unity build, the macros of the included source files lead to registrations too. */
  const readWithSources = (main: SourceFile, lexicon: Lexicon, recorded: RecordedFiles): UnitReading => {
    const words = wordsOf();
    const build = {
      readers,
      headers,
      lexicon,
      recorded,
      isUnit: words.isUnit,
      find: headers.finder(pathsOf(main.path)),
    };
    const reading = readUnit(main, buildsFor(main.path), build);
    const sources = reading.includes.filter(isSource).flatMap((file) => headers.load(file) ?? []);
    const wider = sources.length > 0 ? words.widened(lexicon, sources) : undefined;
    return wider ? readUnit(main, buildsFor(main.path), { ...build, lexicon: wider }) : reading;
  };

  const readMarked = (file: string, { text, needsUpdate, includesSome }: Glance, recorded: RecordedFiles): Reading => {
    const words = wordsOf();
    const main = headers.scan(file, text);
    const lexicon = words.lexiconOf(main);
    // An included list may use the file's own macros, so those are reason enough to read a source file.
    const hasMacros = lexicon.own !== words.own;
    if (lexicon.own.offsetsIn(main).length === 0 && (isHeader(file) || !(hasMacros || includesSome)))
      return { facts: [], needsUpdate };

    const { facts, includes, onlyGathers } = readWithSources(main, lexicon, recorded);
    // It may have been read only for a word left over from before an edit, so it must count as little as if it had none.
    if (onlyGathers && !hasMacros) return { facts: [], includes, needsUpdate };
    // A header is never compiled alone.
    const speaksForItself = (other: string) =>
      isHeader(file) && other !== file && (words.isUnit(other) || words.registers(other));
    const mayAbsorb = (other: string) => !isHeader(file) && (isHeader(other) || roleOf(file, settings) === "main");
    return {
      facts: facts.filter(({ fact }) => !speaksForItself(fact.span.file)),
      absorbs: includes.filter(mayAbsorb),
      includes,
      needsUpdate,
    };
  };

  const dropLeftovers = (): boolean => {
    const fewer = words?.withoutLeftovers();
    words = fewer ?? words;
    return fewer !== undefined;
  };

  const read = (file: string, recorded: RecordedFiles): Reading => {
    pastLimit.delete(file);
    const glance = glanceAt(file);
    try {
      return glance ? readMarked(file, glance, recorded) : { facts: [] };
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      if (dropLeftovers()) return read(file, recorded);
      pastLimit.add(file);
      throw error;
    }
  };

  return {
    stage: Stage.build,
    claims: isCpp,
    read,
    share: () => wordsOf().known(),
    adopt: (known) => void wordsOf(known as KnownWords),
    estimate(file) {
      const text = glanceAt(file)?.text;
      if (text === undefined) return "none";
      // A macro is mostly used once for each of a dozen types.
      return text.includes("#define") || wordsOf().own.occursIn(text, MANY_WORDS) ? "many" : "few";
    },
    forget(changes) {
      const outdated = [...headers.forget(changes), ...(words?.update(changes) ?? [])];
      for (const { file } of changes) pastLimit.delete(file);
      return pastLimit.size > 0 && dropLeftovers() ? [...outdated, ...pastLimit] : outdated;
    },
  };
}
