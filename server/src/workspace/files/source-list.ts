import { ensure, groupBy } from "../../core/collections";
import type { FileChange } from "../languages/language";
import { Links } from "./links";
import { baseName, folderOf, isWithin } from "./paths";
import type { PathTest } from "./patterns";
import type { Settings } from "../settings/settings";
import { walk, type WalkOptions } from "./walk";

/** The working directory may be a whole home folder, and is searched only for headers and modules. */
const MOST_ENTRIES_BESIDE = 100_000;

/** Which files there are: those to read, and those that an include or import may find by suffix. */
export class SourceList {
  readonly links: Links;
  /** Whether the folders to read take in the working directory, so that nothing else is searched. */
  private readonly coversRoot: boolean;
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

  get sources(): ReadonlySet<string> {
    return this.listed ?? this.search();
  }

  /** The other files of the working directory, which are not read, but may be included or imported. */
  get beside(): readonly string[] {
    return (this.foundBeside ??= this.coversRoot ? [] : this.searchBeside());
  }

  /** Finds the sources afresh, and tells of each on the way. */
  search(onFound?: () => void): ReadonlySet<string> {
    return (this.listed = new Set(this.find(undefined, onFound).sort()));
  }

  withSuffix(suffix: string): readonly string[] {
    return ensure(this.bySuffix, suffix, () => this.findWithSuffix(suffix));
  }

  /** Looks again at a path that changed on disk, and says what that means for each file. */
  update(path: string): FileChange[] {
    const sources = this.listed;
    if (!sources) return [];
    const exists = this.settings.fileSystem.stat(path) !== undefined;
    if (sources.has(path) && exists) return [{ file: path, kind: "edited" }];

    const rulesChanged = baseName(path) === ".gitignore";
    const focus = rulesChanged ? folderOf(path) : path;
    const now = new Set(this.find(focus));
    const before = [...sources].filter((file) => isWithin(file, focus));
    const changes: FileChange[] = [];
    for (const file of before) {
      if (!now.has(file)) changes.push({ file, kind: "deleted" });
      else if (!rulesChanged) changes.push({ file, kind: "edited" });
    }
    for (const file of now) if (!sources.has(file)) changes.push({ file, kind: "created" });
    for (const { file, kind } of changes) {
      if (kind === "deleted") sources.delete(file);
      else sources.add(file);
    }
    if (changes.length > 0 || !this.coversRoot) {
      this.foundBeside = undefined;
      this.byEnding.clear();
      this.bySuffix.clear();
    }
    // A file that is not read by itself, such as an ignored header, may still be included.
    return changes.length > 0 ? changes : [{ file: path, kind: exists ? "created" : "deleted" }];
  }

  /** The files below a folder that are not read by themselves, but may be included or imported. */
  unlistedBelow(folder: string): string[] {
    return this.walkUnlisted(folder, { takesAll: true });
  }

  private findWithSuffix(suffix: string): readonly string[] {
    const name = baseName(suffix);
    if (!this.walkOptions.wanted(name)) return [];
    const ending = name.slice(name.lastIndexOf("."));
    const byName = ensure(this.byEnding, ending, () =>
      groupBy(
        [...this.sources, ...this.beside].filter((file) => file.endsWith(ending)),
        baseName,
      ),
    );
    return (byName.get(name) ?? []).filter((file) => file.endsWith(`/${suffix}`)).sort();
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
    const { folders, files, isExcluded } = this.settings;
    const inFocus = (path: string) => focus === undefined || isWithin(path, focus);
    const named = files.filter(
      (file) =>
        inFocus(file) && this.walkOptions.wanted(file) && !isExcluded(file) && this.settings.fileSystem.stat(file),
    );
    named.forEach(() => onFound?.());
    return [
      ...folders.flatMap((folder) => {
        if (inFocus(folder)) return walk(folder, { ...this.walkOptions, onFound });
        return focus !== undefined && isWithin(focus, folder) ? walk(folder, { ...this.walkOptions, focus }) : [];
      }),
      ...named,
    ];
  }
}
