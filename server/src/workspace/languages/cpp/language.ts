// Reads C++ files into facts. `compilations.ts` says with which flags, `read-file.ts` goes through the configurations, and
// `unit-reader.ts` reads one of them. That is the whole of `--exhaustive`; any other run goes through `prefilter/` first.
import { Stage } from "../../../core/scope";
import { isCpp } from "../../../syntax/cpp/file-names";
import { Environments, type Defines } from "../../../syntax/cpp/preprocess/environment";
import type { CppReader } from "../../../syntax/cpp/reader";
import { triggersOf } from "../../../syntax/cpp/triggers";
import type { Files } from "../../files/files";
import { roleOf } from "../../settings/scopes";
import type { Settings } from "../../settings/settings";
import type { Language, Reading } from "../language";
import { Compilations, type Compilation } from "./compilations";
import { Headers } from "./headers";
import { Includers } from "./includers";
import type { FileRoles } from "./ownership";
import { FileFilter } from "./prefilter/file-filter";
import { FilteredReader } from "./prefilter/filtered-reader";
import { DifferingMacros } from "./prefilter/release-macros";
import { readFile } from "./read-file";
import { UnitReader } from "./unit-reader";

/** The frameworks' readers with one release set's helper macros, and the macros that tell its versions. */
interface CppReleases {
  readonly readers: readonly CppReader[];
  readonly defines: Defines;
}

export function cppLanguage(
  releaseSets: readonly CppReleases[],
  files: Files,
  settings: Settings,
  followsChanges: boolean,
): Language {
  const sets = releaseSets.map(({ readers, defines }) => ({
    readers,
    defines,
    environments: new Environments(readers),
  }));
  const [newest, ...older] = sets as [(typeof sets)[number], ...typeof sets];
  const { readers, environments } = newest;
  const differing = older.map((set) => new DifferingMacros(newest, set));
  const triggers = triggersOf(readers);
  const headers = new Headers(files);
  const includers = followsChanges ? new Includers() : undefined;
  const compilations = new Compilations(settings, sets, files, headers, includers);
  const filter = settings.exhaustive ? undefined : new FileFilter(readers, triggers, environments, files, headers);
  const roles: FileRoles = {
    isListed: (file) => files.list.sources.has(file),
    isMain: (file) => roleOf(file, settings) === "main",
  };

  return {
    stage: Stage.build,
    isCode: true,
    claims: isCpp,
    read(file, recorded) {
      filter?.prepare();
      const main = headers.open(file);
      const compilation = compilations.of(file, recorded.releaseSet);
      if (!main || filter?.rulesOut(main, compilation)) return { facts: [] };
      const seen = older.length > 0 && recorded.releaseSet === 0 ? new Set([main]) : undefined;
      const readWith = (compilation: Compilation) => {
        const task = { main, compilation, readers, triggers, headers, recorded, seen };
        filter?.learnFlags(compilation);
        return readFile(filter ? new FilteredReader(task, filter) : new UnitReader(task), roles);
      };
      const reading = readWith(compilation);
      const build = readers.map((reader) => reader.buildDefines?.(file, reading.facts, recorded)).find(Boolean);
      const whole = build ? asAlternative(readWith(compilations.of(file, recorded.releaseSet, build)), file) : reading;
      if (!seen) return whole;
      const mayDifferIn = differing.flatMap((macros, index) => (macros.areUsedBy(seen, compilation) ? index + 1 : []));
      return { ...whole, mayDifferIn };
    },
    forget(changes) {
      const touchesHeader = changes.map(({ file }) => headers.forget(file)).includes(true);
      if (changes.some(({ kind }) => kind !== "edited")) compilations.forgetIncludes();
      if (touchesHeader) filter?.forgetHeaders();
      return includers?.of(changes) ?? [];
    },
  };
}

function asAlternative(reading: Reading, file: string): Reading {
  const facts = reading.facts.map((read) => ({
    ...read,
    flow: { ...read.flow, alternatives: { ...read.flow.alternatives, library: file } },
  }));
  return { ...reading, facts };
}
