import { ensure } from "../../../core/collections";
import { filesNamedIn, type NamedFile } from "../../../syntax/cpp/prefilter/named-files";
import { SourceFile, type FindInclude } from "../../../syntax/cpp/preprocess/source-file";
import type { Files } from "../../files/files";
import { baseName, canonicalPath, childOf, folderOf, isWithin } from "../../files/paths";
import type { FileChange } from "../language";

/** Stays the same object while its file is edited, so that resolved includes outlive edits. */
interface Header {
  readonly path: string;
  /** Null where it cannot be read. */
  source: SourceFile | null | undefined;
  /** Known before it is first included. */
  text: string | undefined;
  /** What `filesNamedIn` gives for that text. */
  named: readonly NamedFile[] | undefined;
}

const MOST_KEPT_CHARACTERS = 40_000_000;

/** What each include of one file leads to. */
type Resolved = Map<string, Header | undefined>;

/** Finds included files, and keeps each scanned once for all its includers. */
export class Headers {
  private readonly headers = new Map<string, Header>();
  private readonly finders = new Map<string, FindInclude>();
  private readonly bySearchPath = new Map<string, Map<string, Resolved>>();

  private kept = 0;

  constructor(private readonly files: Files) {}

  load(path: string): SourceFile | undefined {
    return this.sourceOf(this.header(path));
  }

  /** A header's text, which is kept so that including it need not read it again. */
  textOf(path: string): string {
    const header = this.header(path);
    const known = header.source?.text ?? header.text;
    const text = known ?? this.files.textIfSmall(path);
    if (known === undefined && this.kept < MOST_KEPT_CHARACTERS) {
      header.text = text;
      this.kept += text?.length ?? 0;
    }
    return text ?? "";
  }

  namedIn(path: string): readonly NamedFile[] {
    return (this.header(path).named ??= filesNamedIn(this.textOf(path)));
  }

  /** A unit's own file is kept only if something includes it. */
  scan(path: string, text: string): SourceFile {
    return this.headers.get(path)?.source ?? new SourceFile(path, text);
  }

  finder(includePaths: readonly string[]): FindInclude {
    const searchPath = includePaths.join("\n");
    const byIncluder = ensure(this.bySearchPath, searchPath, () => new Map());
    return ensure(this.finders, searchPath, () => this.newFinder(includePaths, byIncluder));
  }

  private newFinder(includePaths: readonly string[], byIncluder: Map<string, Resolved>): FindInclude {
    const byFolder = new Map<string, Resolved>();
    const resolve = (path: string, includer: string) => {
      // No file is taken to include itself. That aside, its neighbours find the same.
      const known = path.endsWith(baseName(includer))
        ? new Map()
        : ensure(byFolder, folderOf(includer), () => new Map());
      return ensure<string, Header | undefined>(known, path, () => {
        const found = this.locate(path, includer, includePaths);
        return found === undefined ? undefined : this.header(found);
      });
    };
    const find: FindInclude = (path, includer) => {
      const resolved = ensure(byIncluder, includer.path, () => new Map());
      const header = ensure(resolved, path, () => resolve(path, includer.path));
      return header && this.sourceOf(header);
    };
    return Object.assign(find, {
      isGuess: (path: string, includer: string, found: string) => isGuess(path, includer, found, includePaths),
    });
  }

  /** Gives the files with an include that may now lead elsewhere. */
  forget(changes: readonly FileChange[]): string[] {
    const names = new Set(changes.filter(({ kind }) => kind !== "edited").map(({ file }) => baseName(file)));
    const includers: string[] = [];
    if (names.size > 0 || changes.some(({ file }) => this.headers.has(file))) this.finders.clear();
    for (const byIncluder of this.bySearchPath.values()) {
      for (const { file } of changes) byIncluder.delete(file);
      if (names.size === 0) continue;
      for (const [includer, resolved] of byIncluder) {
        if (![...resolved.keys()].some((path) => names.has(baseName(path.replaceAll("\\", "/"))))) continue;
        includers.push(includer);
        byIncluder.delete(includer);
      }
    }
    for (const { file } of changes) {
      const header = this.headers.get(file);
      this.kept -= header?.text?.length ?? 0;
      if (header) header.source = header.text = header.named = undefined;
    }
    return includers;
  }

  /** False where none of the folders has a path that starts with this part. */
  mayStartIn(folders: readonly string[], first: string): boolean {
    return folders.some((folder) => this.files.namesIn(folder).has(first)) || /^\.*$|:$/.test(first);
  }

  /** The file that an include names in the first of the folders that has it. */
  foundIn(folders: readonly string[], written: string, includer: string): string | undefined {
    if (!this.mayStartIn(folders, /^[^/\\]*/.exec(written)?.[0] ?? "")) return undefined;
    const path = written.replaceAll("\\", "/");
    const isPlain = !/(?:^|\/)\.{0,2}\/|:|\/$|^\.+$/.test(path);
    for (const folder of folders) {
      const candidate = isPlain ? childOf(folder, path) : canonicalPath(path, folder);
      const found = this.files.exists(candidate) ? this.files.list.links.plainPath(candidate) : undefined;
      if (found !== undefined && found !== includer) return found;
    }
    return undefined;
  }

  /** Beside the includer, then in the `-I` folders, then by suffix, where the nearest match wins. */
  locate(path: string, includer: string, includePaths: readonly string[]): string | undefined {
    if (path === "") return undefined;
    const direct = this.foundIn([folderOf(includer), ...includePaths], path, includer);
    if (direct !== undefined) return direct;
    let best: string | undefined;
    for (const candidate of this.files.withSuffix(path.replaceAll("\\", "/").replace(/^(?:\.\/)+/, ""))) {
      if (candidate !== includer && (!best || isNearer(candidate, best, includer))) best = candidate;
    }
    return best;
  }

  private header(path: string): Header {
    return ensure(this.headers, path, () => ({ path, source: undefined, text: undefined, named: undefined }));
  }

  private sourceOf(header: Header): SourceFile | undefined {
    if (header.source === undefined) {
      const text = header.text ?? this.files.textIfSmall(header.path);
      header.source = text === undefined ? null : new SourceFile(header.path, text);
    }
    return header.source ?? undefined;
  }
}

/** Of a path in angle brackets. `<cuda.h>` is likelier the system's than a header of that name somewhere in the tree. */
export function isGuess(path: string, includer: string, found: string, includePaths: readonly string[]): boolean {
  const folder = folderOf(found);
  const isOwnProjects = baseName(folder) === "include" && isWithin(includer, folderOf(folder));
  const isSearched = folder === folderOf(includer) || includePaths.includes(folder) || isOwnProjects;
  return path === baseName(found) && !isSearched;
}

/** It shares more folders with the includer or, sharing as many, lies less deep. */
function isNearer(candidate: string, rival: string, includer: string): boolean {
  const folders = includer.split("/");
  const shared = (file: string) => file.split("/").findIndex((folder, depth) => folder !== folders[depth]);
  return (shared(candidate) - shared(rival) || rival.split("/").length - candidate.split("/").length) > 0;
}
