import { ensure, groupBy } from "../../core/collections";
import type { FileChange } from "../languages/language";
import { Links } from "./links";
import { ancestry, baseName, folderOf, isWithin } from "./paths";
import type { PathTest } from "./patterns";
import type { Settings } from "../settings/settings";
import { ENVIRONMENT_MARKERS, walk, type WalkOptions } from "./walk";

/** The working directory may be a whole home folder, and is searched only for headers and modules. */
const MOST_ENTRIES_BESIDE = 100_000;
const MOST_FOCI = 5;
const LARGEST_OTHER_BYTES = 2 ** 20;
const PACKAGE_FILE = "__init__.py";

/** Which files there are: those to read, and those that an include or import may find by suffix. */
export class SourceList {
  readonly links: Links;
  /** Whether the folders to read take in the working directory, so that nothing else is searched. */
  private readonly coversRoot: boolean;
  /** The folders that were left out for their name or their link. */
  readonly skipped = new Set<string>();
  private hasLinks = false;
  private listed: Set<string> | undefined;
  private foundBeside: readonly string[] | undefined;
  /** By ending and then by name. Most of a tree's files are of a kind that is never looked for. */
  private readonly byEnding = new Map<string, Map<string, string[]>>();
  private readonly bySuffix = new Map<string, readonly string[]>();
  private readonly walkOptions: WalkOptions;

  constructor(
    private readonly settings: Settings,
    wanted: PathTest,
    log: (message: string) => void,
    known?: readonly string[],
  ) {
    this.listed = known && new Set(known);
    this.coversRoot = settings.folders.some((folder) => isWithin(settings.root, folder));
    const tops = [...settings.folders, settings.root, ...settings.flags.includePaths];
    this.links = new Links(settings.fileSystem, tops, (file) => this.sources.has(file));
    this.walkOptions = {
      fileSystem: settings.fileSystem,
      wanted,
      isExcluded: settings.isExcluded,
      log,
    };
  }

  get root(): string {
    return this.settings.root;
  }

  get sources(): ReadonlySet<string> {
    return this.listed ?? this.search();
  }

  /** The other files of the working directory, which are not read, but may be included or imported. */
  get beside(): readonly string[] {
    return (this.foundBeside ??= this.coversRoot ? [] : this.searchBeside());
  }

  /** The small files of any kind that lie among the sources. */
  others(): string[] {
    const { folders, fileSystem } = this.settings;
    const wanted = (file: string) =>
      !this.sources.has(file) && (fileSystem.stat(file)?.size ?? 0) < LARGEST_OTHER_BYTES;
    return folders.flatMap((folder) => this.walkUnlisted(folder, { wanted }));
  }

  /** Finds the sources afresh, and tells of each on the way. */
  search(onFound?: () => void): ReadonlySet<string> {
    return (this.listed = new Set(this.find(undefined, onFound).sort()));
  }

  withSuffix(suffix: string): readonly string[] {
    return ensure(this.bySuffix, suffix, () => this.findWithSuffix(suffix));
  }

  /** Looks again at paths that changed on disk, and says what that means for each file. */
  update(paths: readonly string[]): FileChange[] {
    const sources = this.listed;
    if (!sources) return [];
    const { fileSystem } = this.settings;
    const changes: FileChange[] = [];
    const foci: string[] = [];
    for (const path of paths) {
      const kind = fileSystem.stat(path)?.kind;
      const setsRules = [".gitignore", ...ENVIRONMENT_MARKERS].includes(baseName(path));
      const isLink = fileSystem.isLink(path);
      this.hasLinks ||= isLink;
      if (sources.has(path) && kind) changes.push({ file: path, kind: "edited" });
      // A file that is not read by itself, such as an ignored header, may still be included.
      else changes.push({ file: path, kind: kind ? "created" : "deleted" });
      const staysAsItIs = kind === "file" && !isLink && (sources.has(path) || !this.walkOptions.wanted(path));
      if (setsRules || !staysAsItIs) foci.push(setsRules ? folderOf(path) : path);
    }
    if (foci.length === 0) return changes;

    // Whether a link counts depends on all that is found elsewhere. One walk also costs less than very many short ones.
    const isWhole = this.hasLinks || foci.length > MOST_FOCI;
    const now = new Set(isWhole ? this.find() : foci.flatMap((focus) => this.find(focus)));
    const named = new Set(paths);
    const isNamed = (file: string) => [...ancestry(file)].some((each) => named.has(each));
    for (const file of [...sources].filter((file) => isWhole || foci.some((focus) => isWithin(file, focus)))) {
      if (!now.has(file)) changes.push({ file, kind: "deleted" });
      else if (isNamed(file)) changes.push({ file, kind: "edited" });
      if (!now.has(file)) sources.delete(file);
    }
    for (const file of now) if (sources.size < sources.add(file).size) changes.push({ file, kind: "created" });
    this.foundBeside = undefined;
    this.byEnding.clear();
    this.bySuffix.clear();
    return changes;
  }

  /** The files below a folder that are not read by themselves, but may be included or imported. */
  unlistedBelow(folder: string): string[] {
    return this.walkUnlisted(folder, { takesAll: true });
  }

  /** Files of any kind below a folder, but for those that git ignores. Walks the folder at each call. */
  filesBelow(folder: string, wanted: PathTest): string[] {
    return walk(folder, { ...this.walkOptions, wanted, isExcluded: () => false, most: MOST_ENTRIES_BESIDE, log() {} });
  }

  private findWithSuffix(suffix: string): readonly string[] {
    const name = baseName(suffix);
    if (!this.walkOptions.wanted(name)) return [];
    const ending = name.slice(name.lastIndexOf("."));
    const byName = ensure(this.byEnding, ending, () =>
      groupBy(
        [...this.sources, ...this.beside].filter((file) => file.endsWith(ending)),
        searchName,
      ),
    );
    const named = suffix === PACKAGE_FILE ? [...byName.values()].flat() : (byName.get(searchName(suffix)) ?? []);
    const whole = `/${suffix}`;
    return named.filter((file) => file.endsWith(whole)).sort();
  }

  private searchBeside(): string[] {
    const { root, folders, isExcluded } = this.settings;
    const searched = new Set(folders.map((folder) => `${folder}/`));
    return this.walkUnlisted(root, { isExcluded: (path) => searched.has(path) || isExcluded(path) });
  }

  private walkUnlisted(top: string, rules: Partial<WalkOptions>): string[] {
    const options = { ...this.walkOptions, ...rules, most: MOST_ENTRIES_BESIDE, log() {} };
    return walk(top, options).filter((file) => !this.sources.has(file));
  }

  private find(focus?: string, onFound?: () => void): string[] {
    const { folders, files, isExcluded, context } = this.settings;
    const options = {
      ...this.walkOptions,
      onLink: () => (this.hasLinks = true),
      onSkipped: (folder: string) => this.skipped.add(folder),
    };
    const inFocus = (path: string) => focus === undefined || isWithin(path, focus);
    const named = files.filter(
      (file) =>
        inFocus(file) && this.walkOptions.wanted(file) && !isExcluded(file) && this.settings.fileSystem.stat(file),
    );
    named.forEach(() => onFound?.());
    return [
      ...folders.flatMap((folder) => {
        if (inFocus(folder)) return walk(folder, { ...options, onFound });
        return focus !== undefined && isWithin(focus, folder) ? walk(folder, { ...options, focus }) : [];
      }),
      ...named,
      ...(context === undefined ? [] : walk(context, { ...this.walkOptions, onFound, most: MOST_ENTRIES_BESIDE })),
    ];
  }
}

/** A tree has a thousand files named `__init__.py`, so those go by their folder's name. */
function searchName(path: string): string {
  return baseName(path.endsWith(`/${PACKAGE_FILE}`) ? path.slice(0, -PACKAGE_FILE.length - 1) : path);
}
