import { ensure, unique } from "../../core/collections";
import { Stage } from "../../core/scope";
import { createEnvironment, type Defines } from "../../syntax/cpp/environment";
import { isCpp, isHeader } from "../../syntax/cpp/file-names";
import { filesNamedIn } from "../../syntax/cpp/named-files";
import type { CppReader } from "../../syntax/cpp/reader";
import type { Files } from "../files";
import { isWithin } from "../paths";
import { roleOf } from "../scopes";
import type { Settings } from "../settings";
import { Headers } from "./cpp-headers";
import { readUnit, type Configuration } from "./cpp-unit";
import { Words, type KnownWords } from "./cpp-words";
import type { Language } from "./language";

const MANY_WORDS = 8;

/** Decides which C++ files are worth reading, and with which macros and include paths. */
export function cppLanguage(readers: readonly CppReader[], files: Files, settings: Settings): Language {
  const headers = new Headers(files);
  const builds = new Map<string, readonly Configuration[]>();
  let words: Words | undefined;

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
  const glanceAt = (file: string) => {
    const words = wordsOf();
    const text = words.rulesOut(file) ? undefined : files.text(file);
    if (text === undefined) return undefined;
    const named = filesNamedIn(text);
    const needsUpdate = words.outside.hasNewAmong(named, file);
    const includesSome = words.registering.hasOneAmong(named, file);
    return needsUpdate || includesSome || words.own.occursIn(text) ? { text, needsUpdate, includesSome } : undefined;
  };

  return {
    stage: Stage.build,
    claims: isCpp,
    read(file, recorded) {
      const words = wordsOf();
      const glance = glanceAt(file);
      if (!glance) return { facts: [] };
      const { text, needsUpdate, includesSome } = glance;
      const main = headers.scan(file, text);
      const lexicon = words.lexiconOf(main);
      // An included list may use the file's own macros, so those are reason enough to read a source file.
      const mayIncludeSome = lexicon.own !== words.own || includesSome;
      if (lexicon.own.offsetsIn(main).length === 0 && (isHeader(file) || !mayIncludeSome))
        return { facts: [], needsUpdate };
      const build = { readers, headers, lexicon, recorded, find: headers.finder(pathsOf(file)) };
      const reading = readUnit(main, buildsFor(file), build);
      // A header is never compiled alone, and what a source file includes only by a guess may well be another file.
      const isForeign = (other: string) =>
        isHeader(file) || (reading.guessed.includes(other) && files.list.sources.has(other));
      const speaksForItself = (other: string) => other !== file && isForeign(other) && words.registers(other);
      const mayAbsorb = (other: string) =>
        !isHeader(file) && (isHeader(other) ? !speaksForItself(other) : roleOf(file, settings) === "main");
      const facts = reading.facts.filter(({ fact }) => !speaksForItself(fact.span.file));
      return { facts, absorbs: reading.absorbs?.filter(mayAbsorb), needsUpdate };
    },
    share: () => wordsOf().known(),
    adopt: (known) => void wordsOf(known as KnownWords),
    estimate(file) {
      const text = glanceAt(file)?.text;
      if (text === undefined) return "none";
      // A macro is mostly used once for each of a dozen types.
      return text.includes("#define") || wordsOf().own.occursIn(text, MANY_WORDS) ? "many" : "few";
    },
    forget(changes) {
      return [...headers.forget(changes), ...(words?.update(changes) ?? [])];
    },
  };
}
