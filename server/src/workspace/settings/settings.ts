// Joins the options of the command or the editor with `oplens.json` and the compilation database.
// A mistake in any of them costs only the value that it stands in, and comes back among `problems`.
import { UserError } from "../../core/errors";
import type { Severity } from "../../core/finding";
import { listed } from "../../core/text/wording";
import type { Defines } from "../../syntax/cpp/preprocess/environment";
import { disk } from "../files/disk";
import type { FileSystem } from "../files/file-system";
import { ancestry, canonicalPath, childOf, folderOf } from "../files/paths";
import { matching, type PathTest } from "../files/patterns";
import type { WorkspaceOptions } from "../workspace";
import { CompileCommands } from "./compile-commands";
import { configurationsOf, definesOf } from "./configurations";
import { parseDefine, type Flags } from "./flags";
import { chooseReleases, findPins, type ReleaseChoice } from "./releases";
import { readSettingsFile, SETTINGS_FILE } from "./settings-file";
import type { SettingsFile } from "./settings-schema";

/** Every path in here is absolute. */
export interface Settings {
  readonly fileSystem: FileSystem;
  /** The working directory, or the editor's folder. */
  readonly root: string;
  /** The folders and files to read. */
  readonly folders: readonly string[];
  readonly files: readonly string[];
  /** See `WorkspaceOptions`. */
  readonly context: string | undefined;
  /** Where `oplens.json` is, or would be. */
  readonly settingsFile: string;
  /** The files that these settings were read from, or would be if they existed. */
  readonly watched: readonly string[];
  readonly isExcluded: PathTest;
  readonly targets: ReadonlyMap<string, BuildTarget>;
  /** Every configuration that can be asked for. */
  readonly configurationNames: readonly string[];
  /** The macros of each configuration that is read. */
  readonly judged: ReadonlyMap<string, Defines>;
  /** The flags for every file. Their macros win over a file's own. */
  readonly flags: Flags;
  /** A file's own flags. Undefined without a compilation database. */
  readonly compiledWith: ((file: string) => Flags | undefined) | undefined;
  readonly catalog: string;
  /** At least one for each framework, and its newest first. */
  readonly releases: readonly ReleaseChoice[];
  readonly severity: Readonly<Record<string, Severity | "off">>;
  /** No prefilter and no second thread is used. */
  readonly exhaustive: boolean;
  /** Mistakes in what the user wrote. The command stops at the first; the editor shows them and goes on. */
  readonly problems: readonly string[];
  /** What is wrong with a compilation database, where that is no mistake of the user's. */
  readonly databaseProblem: DatabaseProblem | undefined;
}

/** An entry of `targets` in `oplens.json`. */
export interface BuildTarget {
  readonly has: PathTest;
  readonly defines: Defines;
}

export interface DatabaseProblem {
  readonly database: string;
  readonly message: string;
}

const USUAL_DATABASES = ["compile_commands.json", "build/compile_commands.json"];

/** `codes` are the known finding codes. */
export function loadSettings(options: WorkspaceOptions, codes: readonly string[]): Settings {
  const { fileSystem = disk } = options;
  const problems: string[] = [];
  const root = canonicalPath(options.root);
  const { folders, files } = givenPaths(fileSystem, root, options.paths, problems);

  const [start = root, another] = [...folders, ...files.map(folderOf)];
  const home = another === undefined ? start : root;
  const candidates = [...ancestry(home), ...ancestry(root)].map((folder) => childOf(folder, SETTINGS_FILE));
  const existing = candidates.find((file) => fileSystem.stat(file));
  const settingsFile = existing ?? childOf(folders.length === 1 ? home : root, SETTINGS_FILE);
  const base = folderOf(settingsFile);
  const stored = existing ? readSettingsFile(fileSystem, existing, codes, problems) : {};

  const named = stored.compileCommands;
  const databases = (named === false ? [] : named ? [named] : USUAL_DATABASES).map((name) => canonicalPath(name, base));
  const database = options.paths.length > 0 ? databases.find((file) => named || fileSystem.stat(file)) : undefined;
  const catalog = catalogAt(options.catalog, root) ?? catalogAt(stored.catalog, base) ?? "bundled";
  const configurations = configurationsOf(stored.configurations, problems);
  const judged = chosenConfigurations(configurations, options.configuration, problems);
  const defines = { ...definesOf(stored.defines), ...definesOfFlags(options, problems) };
  const { commands, problem } = openDatabase(fileSystem, database, base);
  if (problem && named && !commands) problems.push(problem.message);
  const pinFiles = new Set<string>();
  const releases = chooseReleases(
    [
      {
        names: options.releases ?? [],
        reason: `set by ${options.releasesOption ?? "--release"}`,
        yieldsToCatalog: false,
      },
      {
        names: stored.releases ?? [],
        reason: `set in ${SETTINGS_FILE}`,
        yieldsToCatalog: options.catalog !== undefined,
      },
    ],
    options.paths.length > 0 ? findPins(fileSystem, home, root, pinFiles) : [],
    problems,
  );
  const inputs = [...pinFiles, ...databases, ...(commands?.responseFiles.keys() ?? []), catalog];
  return {
    fileSystem,
    root,
    folders,
    files,
    context: options.context,
    settingsFile,
    watched: [settingsFile, childOf(home, SETTINGS_FILE), ...inputs].filter((file) => file.includes("/")),
    isExcluded: matching(base, stored.exclude ?? []),
    targets: targetsIn(stored, base),
    configurationNames: [...configurations.keys()],
    judged,
    flags: {
      defines,
      quotePaths: [],
      includePaths: [
        ...(options.includePaths ?? []).map((folder) => canonicalPath(folder, root)),
        ...(stored.includePaths ?? []).map((folder) => canonicalPath(folder, base)),
      ],
      forcedIncludes: [],
    },
    compiledWith: commands?.flagsOf,
    catalog,
    releases,
    severity: stored.severity ?? {},
    exhaustive: options.exhaustive ?? false,
    problems,
    databaseProblem: named && !commands ? undefined : problem,
  };
}

function givenPaths(fileSystem: FileSystem, root: string, paths: readonly string[], problems: string[]) {
  const [folders, files] = [new Set<string>(), new Set<string>()];
  for (const given of paths) {
    const path = canonicalPath(given, root);
    const kind = fileSystem.stat(path)?.kind;
    if (kind) (kind === "folder" ? folders : files).add(path);
    else problems.push(`there is no file or folder ${given}`);
  }
  return { folders: [...folders], files: [...files] };
}

function openDatabase(
  fileSystem: FileSystem,
  database: string | undefined,
  project: string,
): { commands?: CompileCommands; problem?: DatabaseProblem } {
  if (database === undefined) return {};
  try {
    const commands = new CompileCommands(fileSystem, database, project);
    // CMake names a `.modmap` in each C++20 command, and writes it only during the build. It holds no macros.
    const [missing] =
      [...commands.responseFiles].find(([file, text]) => text === undefined && !/\.modmap$/.test(file)) ?? [];
    if (missing === undefined) return { commands };
    return { commands, problem: { database, message: `${database} takes flags from ${missing}, which is missing` } };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { problem: { database, message: error.message } };
  }
}

function targetsIn({ targets = {} }: SettingsFile, base: string): Map<string, BuildTarget> {
  return new Map(
    Object.entries(targets).map(([name, target]) => {
      const { files, defines } = Array.isArray(target) ? { files: target, defines: {} } : target;
      return [name, { has: matching(base, files), defines: definesOf(defines) }];
    }),
  );
}

function catalogAt(name: string | undefined, folder: string): string | undefined {
  return name === undefined || name === "bundled" || name === "none" ? name : canonicalPath(name, folder);
}

function chosenConfigurations(all: ReadonlyMap<string, Defines>, name: string | undefined, problems: string[]) {
  if (name === undefined) return all;
  // The commands that need just one ask for `default`, which the settings may have removed.
  const defines = all.get(name) ?? (name === "default" ? configurationsOf({}, problems).get(name) : undefined);
  if (defines) return new Map([[name, defines]]);
  problems.push(`there is no configuration "${name}"; use ${listed([...all.keys()], "or")}`);
  return all;
}

function definesOfFlags({ defines = [], undefines = [] }: WorkspaceOptions, problems: string[]): Defines {
  const macros: Record<string, string | null> = {};
  const add = (option: "-D" | "-U", flag: string) => {
    const define = parseDefine(flag);
    if (define) macros[define[0]] = option === "-D" ? define[1] : null;
    else problems.push(`${option} ${flag} does not name a macro`);
  };
  for (const flag of defines) add("-D", flag);
  for (const flag of undefines) add("-U", flag);
  return macros;
}
