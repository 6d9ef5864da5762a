import { ensure, uniqueBy } from "../../core/collections";
import { decode } from "../../core/text/decode";
import { LimitError, messageOf } from "../../core/errors";
import type { FileAccess } from "../../core/files";
import type { FileSystem } from "./file-system";
import type { FileChange, RecordedFiles } from "../languages/language";
import { baseName, folderOf, isWithin } from "./paths";
import { searchKey, TextSearch } from "./text-search";
import type { SourceList } from "./source-list";

const LARGEST_FILE_MB = 64;
const LONE_RETURN = /\r(?!\r?\n)/g;

/** The disk, with the editor's unsaved texts over it. */
export class Files implements FileAccess {
  readonly unsaved = new Map<string, string>();
  readonly search: TextSearch;
  private readonly listings = new Map<string, ReadonlySet<string>>();
  /** Those that were read, and are no sources. */
  private readonly unlisted = new Set<string>();
  private readonly reported = new Set<string>();

  constructor(
    private readonly fileSystem: FileSystem,
    readonly list: SourceList,
    private readonly log: (message: string) => void,
  ) {
    this.search = new TextSearch(list, (file) => this.textIfSmall(file));
  }

  /** Throws `LimitError` for too large a file. */
  text(file: string): string | undefined {
    const bytes = this.unsaved.has(file) ? undefined : this.read(file);
    const text = bytes ? decode(bytes) : this.unsaved.get(file);
    // A carriage return by itself ends a line for compilers, Python and editors alike. This keeps every offset.
    return text?.includes("\r") ? text.replace(LONE_RETURN, "\n") : text;
  }

  /** For a file that is only looked at: one past the limit counts as missing. */
  textIfSmall(file: string): string | undefined {
    try {
      return this.text(file);
    } catch (error) {
      if (error instanceof LimitError) return undefined;
      throw error;
    }
  }

  exists(file: string): boolean {
    return file.endsWith("/") || this.namesIn(folderOf(file)).has(baseName(file));
  }

  /** Most look-ups of an include fail, and a folder's listing answers them all with one system call. */
  namesIn(folder: string): ReadonlySet<string> {
    return ensure(this.listings, folder, () => {
      try {
        return new Set(this.exists(folder) ? this.fileSystem.list(folder).map(({ name }) => name) : []);
      } catch {
        return new Set();
      }
    });
  }

  withSuffix(suffix: string): readonly string[] {
    return this.list.withSuffix(suffix);
  }

  /** What it means for each file that these paths changed on disk. */
  update(paths: readonly string[]): FileChange[] {
    this.listings.clear();
    this.list.links.forget();
    const changes = [...this.list.update(paths), ...paths.flatMap((path) => this.unlistedChanges(path))];
    return uniqueBy(changes, ({ file, kind }) => kind + file);
  }

  /** A view for reading one file, which adds each path that it is asked about to `looked`. */
  recording(
    unit: string,
    { releaseSet, versionOf, knowsVersions }: Pick<RecordedFiles, "releaseSet" | "versionOf" | "knowsVersions">,
    looked?: Set<string>,
  ): RecordedFiles {
    const noted = (file: string) => (looked?.add(file), file);
    let ownText: string | undefined;
    return {
      releaseSet,
      versionOf,
      knowsVersions,
      text: (file) => (file === unit ? (ownText ??= this.text(file)) : this.textIfSmall(noted(file))),
      exists: (file) => this.exists(noted(file)),
      withSuffix: (suffix) => (noted(anyFileNamed(suffix)), this.withSuffix(suffix)),
      textIfSmall: (file) => this.textIfSmall(file === unit ? file : noted(file)),
      dependOn: noted,
      root: this.list.root,
      search: (query) => (noted(searchKey(query)), this.search.matches(query)),
    };
  }

  /** Of a folder that comes or goes, watchers name only the folder, and the list knows only its sources. */
  private unlistedChanges(path: string): FileChange[] {
    const stats = this.fileSystem.stat(path);
    if (stats?.kind === "file") return [];
    const gone = [...this.unlisted, ...this.unsaved.keys()].filter(
      (file) => isWithin(file, path) && !this.fileSystem.stat(file),
    );
    for (const file of gone) this.unlisted.delete(file);
    return [
      ...gone.map((file): FileChange => ({ file, kind: "deleted" })),
      ...(stats ? this.list.unlistedBelow(path) : []).map((file): FileChange => ({ file, kind: "created" })),
    ];
  }

  private read(file: string): Buffer | undefined {
    const status = this.fileSystem.stat(file);
    // An include may name anything. Opening a pipe would wait for ever, and opening a device may set it off.
    if (status?.kind !== "file") return undefined;
    if (!this.list.sources.has(file)) this.unlisted.add(file);
    if (status.size > LARGEST_FILE_MB * 2 ** 20) throw new LimitError(`more than ${LARGEST_FILE_MB} MB`);
    try {
      return this.fileSystem.read(file);
    } catch (error) {
      if (!this.reported.has(file)) this.log(messageOf(error));
      this.reported.add(file);
      return undefined;
    }
  }
}

/** Stands in a record for every file of this name, wherever it may be created. */
export function anyFileNamed(file: string): string {
  return `*/${baseName(file)}`;
}
