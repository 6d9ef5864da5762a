import { UserError } from "../../core/errors";
import type { Severity } from "../../core/finding";
import { listed } from "../../core/wording";
import type { Defines } from "../../syntax/cpp/preprocess/environment";
import { readCompileCommands, type Flags } from "./compile-commands";
import { configurationsOf, definesOf, parseDefine } from "./configurations";
import { disk } from "../files/disk";
import type { FileSystem } from "../files/file-system";
import { ancestry, canonicalPath, childOf, folderOf } from "../files/paths";
import { matching, type PathTest } from "../files/patterns";
import { readSettingsFile, SETTINGS_FILE } from "./settings-file";
import type { WorkspaceOptions } from "../workspace";

/** The options and `oplens.json` as one, with every path absolute. */
export interface Settings {
  readonly fileSystem: FileSystem;
  readonly root: string;
  readonly folders: readonly string[];
  readonly files: readonly string[];
  /** Where `oplens.json` is, or would be. */
  readonly settingsFile: string;
  readonly watched: readonly string[];
  readonly isExcluded: PathTest;
  readonly targets: ReadonlyMap<string, PathTest>;
  readonly configurationNames: readonly string[];
  readonly judged: ReadonlyMap<string, Defines>;
  readonly flags: Flags;
  readonly compiledWith: ((file: string) => Flags | undefined) | undefined;
  readonly catalog: string;
  readonly severity: Readonly<Record<string, Severity | "off">>;
  /** No prefilter and no second thread is used. */
  readonly exhaustive: boolean;
}

export function loadSettings(options: WorkspaceOptions, codes: readonly string[]): Settings {
  const { fileSystem = disk } = options;
  const root = canonicalPath(options.root);
  const [folders, files] = [new Set<string>(), new Set<string>()];
  for (const given of options.paths) {
    const path = canonicalPath(given, root);
    const stats = fileSystem.stat(path);
    if (!stats) throw new UserError(`there is no file or folder ${given}`);
    (stats.kind === "folder" ? folders : files).add(path);
  }

  const [start = root, another] = [...folders, ...[...files].map(folderOf)];
  const home = another === undefined ? start : root;
  const candidates = [...ancestry(home), ...ancestry(root)].map((folder) => childOf(folder, SETTINGS_FILE));
  const existing = candidates.find((file) => fileSystem.stat(file));
  const settingsFile = existing ?? childOf(folders.size === 1 ? home : root, SETTINGS_FILE);
  const base = folderOf(settingsFile);
  const stored = existing && !options.ignoreSettingsFile ? readSettingsFile(fileSystem, existing, codes) : {};

  const usual = ["compile_commands.json", "build/compile_commands.json"].map((name) => childOf(base, name));
  const named = stored.compileCommands;
  const databases = named === false || options.ignoreSettingsFile ? [] : named ? [canonicalPath(named, base)] : usual;
  const database = options.paths.length > 0 ? databases.find((file) => named || fileSystem.stat(file)) : undefined;
  const catalog = catalogAt(options.catalog, root) ?? catalogAt(stored.catalog, base) ?? "bundled";
  const configurations = configurationsOf(stored.configurations);
  return {
    fileSystem,
    root,
    folders: [...folders],
    files: [...files],
    settingsFile,
    watched: [settingsFile, childOf(home, SETTINGS_FILE), ...databases, catalog].filter((file) => file.includes("/")),
    isExcluded: matching(base, stored.exclude ?? []),
    targets: new Map(Object.entries(stored.targets ?? {}).map(([name, patterns]) => [name, matching(base, patterns)])),
    configurationNames: [...configurations.keys()],
    judged: chosenConfigurations(configurations, options.configuration),
    flags: {
      defines: { ...definesOf(stored.defines), ...definesOfFlags(options) },
      includePaths: [
        ...(options.includePaths ?? []).map((folder) => canonicalPath(folder, root)),
        ...(stored.includePaths ?? []).map((folder) => canonicalPath(folder, base)),
      ],
    },
    compiledWith: database === undefined ? undefined : readCompileCommands(fileSystem, database),
    catalog,
    severity: stored.severity ?? {},
    exhaustive: options.exhaustive ?? false,
  };
}

function catalogAt(name: string | undefined, folder: string): string | undefined {
  return name === undefined || name === "bundled" || name === "none" ? name : canonicalPath(name, folder);
}

function chosenConfigurations(all: ReadonlyMap<string, Defines>, name: string | undefined) {
  if (name === undefined) return all;
  // The commands that need just one ask for `default`, which the settings may have removed.
  const defines = all.get(name) ?? (name === "default" ? configurationsOf().get(name) : undefined);
  if (!defines) throw new UserError(`there is no configuration "${name}"; use ${listed([...all.keys()], "or")}`);
  return new Map([[name, defines]]);
}

function definesOfFlags({ defines = [], undefines = [] }: WorkspaceOptions): Defines {
  const parsed = (option: string, flag: string) => {
    const define = parseDefine(flag);
    if (!define) throw new UserError(`${option} ${flag} does not name a macro`);
    return define;
  };
  return {
    ...Object.fromEntries(defines.map((flag) => parsed("-D", flag))),
    ...Object.fromEntries(undefines.map((flag) => [parsed("-U", flag)[0], null])),
  };
}
