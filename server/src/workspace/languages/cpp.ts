import { ensure } from "../../core/collections";
import { Stage } from "../../core/scope";
import { createEnvironment, type Defines } from "../../syntax/cpp/environment";
import { isCpp, isHeader } from "../../syntax/cpp/file-names";
import type { CppReader } from "../../syntax/cpp/reader";
import type { FindInclude } from "../../syntax/cpp/source-file";
import type { Files } from "../files";
import { isWithin } from "../paths";
import { roleOf } from "../scopes";
import type { Settings } from "../settings";
import { Headers } from "./cpp-headers";
import { readUnit, type Configuration } from "./cpp-unit";
import { Words, type KnownWords } from "./cpp-words";
import type { Language, ReadFact } from "./language";

/** Decides which C++ files are worth reading, and with which macros and include paths. */
export function cppLanguage(readers: readonly CppReader[], files: Files, settings: Settings): Language {
  const headers = new Headers(files);
  const builds = new Map<string, readonly Configuration[]>();
  let words: Words | undefined;

  const finderFor = (file: string): FindInclude =>
    headers.finder([...settings.flags.includePaths, ...(settings.compiledWith?.(file)?.includePaths ?? [])]);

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

  const includesLeadOut = () =>
    !files.list.coversRoot ||
    settings.compiledWith !== undefined ||
    settings.flags.includePaths.some((path) => !settings.folders.some((folder) => isWithin(path, folder)));

  const wordsOf = (known?: KnownWords) =>
    (words ??= new Words(readers, files, headers, includesLeadOut() ? finderFor : undefined, known));

  const promisingText = (file: string) => {
    const text = wordsOf().rulesOut(file) ? undefined : files.text(file);
    return text !== undefined && wordsOf().mayMatterIn(text) ? text : undefined;
  };

  return {
    stage: Stage.build,
    claims: isCpp,
    read(file, recorded) {
      const words = wordsOf();
      const text = promisingText(file);
      if (text === undefined) return { facts: [] };
      const main = headers.scan(file, text);
      const lexicon = words.lexiconOf(main);
      // An included list may use the file's own macros, so those are reason enough to read a source file.
      const mayIncludeSome = () => lexicon.own !== words.own || words.includesRegistrations(text);
      if (lexicon.own.offsetsIn(main).length === 0 && (isHeader(file) || !mayIncludeSome())) return { facts: [] };
      const build = { readers, headers, lexicon, recorded, find: finderFor(file) };
      const reading = readUnit(main, buildsFor(file), build);
      const mayAbsorb = (other: string) => !isHeader(file) && (isHeader(other) || roleOf(file, settings) === "main");
      // A header is never compiled alone, so another header that it includes speaks for itself.
      const { registers } = words;
      const isBorrowed = ({ fact: { span } }: ReadFact) => isHeader(file) && span.file !== file && registers(span.file);
      const facts = reading.facts.filter((read) => !isBorrowed(read));
      return { facts, absorbs: reading.absorbs?.filter(mayAbsorb) };
    },
    share: () => wordsOf().known(),
    adopt: (known) => void wordsOf(known as KnownWords),
    rulesOut: (file) => promisingText(file) === undefined,
    forget(changes) {
      return [...headers.forget(changes), ...(words?.update(changes.map(({ file }) => file)) ?? [])];
    },
  };
}
