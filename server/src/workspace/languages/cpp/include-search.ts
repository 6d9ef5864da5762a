import { ensure } from "../../../core/collections";
import { nearestPath } from "../../../core/files";
import type { IncludeSearch, IncludeTarget } from "../../../syntax/cpp/preprocess/includes";
import type { SourceFile } from "../../../syntax/cpp/preprocess/source-file";
import type { Files } from "../../files/files";
import { baseName, canonicalPath, childOf, folderOf, isWithin } from "../../files/paths";
import type { Flags } from "../../settings/flags";
import type { Headers } from "./headers";
import type { Includers } from "./includers";

const WRITTEN = /^(?:".+"|<.+>)$/;
/** Has `.`, `..`, an empty part or a drive in it. */
const NEEDS_NORMALIZING = /(?:^|\/)\.{0,2}\/|:|\/$|^\.+$/;

/**
 * Resolves includes as the compiler does with these search folders. Most projects tell us none, so an include that those
 * do not find leads to the nearest file whose path ends in it.
 */
export class FolderSearch implements IncludeSearch {
  /** By the includer's folder, and then by the include as written. */
  private readonly found = new Map<string, Map<string, IncludeTarget | undefined>>();
  private readonly targets = new WeakMap<SourceFile, readonly (IncludeTarget | undefined)[]>();

  constructor(
    private readonly flags: Pick<Flags, "quotePaths" | "includePaths">,
    private readonly files: Files,
    private readonly headers: Headers,
    private readonly includers: Includers | undefined,
  ) {}

  targetsOf(file: SourceFile): readonly (IncludeTarget | undefined)[] {
    let targets = this.targets.get(file);
    if (!targets) {
      targets = file.directives.map(({ keyword, name }) =>
        keyword === "include" ? this.find(name, file.path) : undefined,
      );
      this.targets.set(file, targets);
    }
    return targets;
  }

  find(written: string, includer: string): IncludeTarget | undefined {
    // No file is taken to include itself. That aside, its neighbours find the same.
    const mayBeItself = written.endsWith(baseName(includer), written.length - 1);
    const known = mayBeItself ? new Map() : ensure(this.found, folderOf(includer), () => new Map());
    const target = ensure<string, IncludeTarget | undefined>(known, written, () => this.resolve(written, includer));
    this.includers?.note(includer, pathIn(written), target?.path);
    return target;
  }

  private resolve(written: string, includer: string): IncludeTarget | undefined {
    if (!WRITTEN.test(written)) return undefined;
    const { quotePaths, includePaths } = this.flags;
    const path = pathIn(written);
    const isAngled = written.startsWith("<");
    const beside = folderOf(includer);
    const folders = isAngled ? [...includePaths, beside] : [beside, ...quotePaths, ...includePaths];
    const direct = this.inFolders(folders, path, includer);
    if (direct !== undefined) return this.headers.target(direct);
    const nearest = this.nearestEndingIn(path, includer);
    return nearest === undefined
      ? undefined
      : this.headers.target(nearest, isAngled && isGuess(path, includer, nearest));
  }

  private inFolders(folders: readonly string[], path: string, includer: string): string | undefined {
    const isPlain = !NEEDS_NORMALIZING.test(path);
    const [first = ""] = path.split("/", 1);
    for (const folder of folders) {
      if (isPlain && !this.files.namesIn(folder).has(first)) continue;
      const candidate = isPlain ? childOf(folder, path) : canonicalPath(path, folder);
      const found = this.files.exists(candidate) ? this.files.list.links.plainPath(candidate) : undefined;
      if (found !== undefined && found !== includer) return found;
    }
    return undefined;
  }

  private nearestEndingIn(path: string, includer: string): string | undefined {
    const all = this.files.withSuffix(path.replace(/^(?:\.\/)+/, ""));
    return nearestPath(
      includer.endsWith(baseName(path)) ? all.filter((file) => file !== includer) : all,
      folderOf(includer),
    );
  }
}

function pathIn(written: string): string {
  return written.slice(1, -1).replaceAll("\\", "/");
}

/** `<cuda.h>` is likelier the system's than some header of that name, unless that is in the includer's own `include/`. */
function isGuess(path: string, includer: string, found: string): boolean {
  const folder = folderOf(found);
  return path === baseName(found) && !(baseName(folder) === "include" && isWithin(includer, folderOf(folder)));
}
