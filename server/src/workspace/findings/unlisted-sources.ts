import { posix } from "node:path";
import { ensure } from "../../core/collections";
import type { TextQuery } from "../../core/files";
import { isCpp, isSource } from "../../syntax/cpp/file-names";
import type { Files } from "../files/files";
import { ancestry, baseName, childOf, folderOf, isWithin } from "../files/paths";
import type { FileChange } from "../languages/language";
import { takesVariable } from "./build-entries";
import { BuildFile, isBuildFile, isList, type BuildEntry } from "./build-file";

/** A build file that lists a source file's neighbours, and not the file. */
export interface Omission {
  readonly build: BuildFile;
  readonly neighbours: readonly BuildEntry[];
}

const INCLUDED_SOURCES: TextQuery = {
  isWanted: isCpp,
  pattern: /#[ \t]*include[ \t]*["<](?:[^">\n]*\/)?([^">\n/]+\.(?!h)\w+)[">]/g,
};
/** As a script that compiles at run time does. */
const SCRIPTED_SOURCES: TextQuery = {
  isWanted: (file) => file.endsWith(".py") && !isList(file),
  pattern: /(?<![\w*-])([\w*-]+\.(?:cc|cpp|cxx|cu|c|hip|mm|mu|sycl))["']/g,
};

/** Tells which source files nothing seems to build. Nearly all are named by the nearest build file, which ends the search. */
export class UnlistedSources {
  private readonly omissions = new Map<string, Omission | undefined>();
  private readonly opened = new Map<string, BuildFile>();
  private readonly listsByFolder = new Map<string, readonly BuildFile[]>();
  private everyBuildFile: readonly string[] | undefined;

  /** No build file is looked for outside `tops`. */
  constructor(
    private readonly tops: readonly string[],
    private readonly files: Files,
  ) {}

  omissionOf(source: string): Omission | undefined {
    return ensure(this.omissions, source, () => this.findOmission(source));
  }

  /** Whether a C++ file includes it, or a script names it. The first call reads all of those. */
  isNamedByCode(source: string): boolean {
    const name = baseName(source);
    const names = (written = "") => written === name || (written.startsWith("*") && name.endsWith(written.slice(1)));
    return [INCLUDED_SOURCES, SCRIPTED_SOURCES].some((query) =>
      this.files.search.matches(query).some(({ groups }) => names(groups[0])),
    );
  }

  forget({ file, kind }: FileChange): void {
    // A name with no ending may be a folder's.
    const mayMoveFiles = kind !== "edited" && (isSource(file) || !baseName(file).includes("."));
    if (!isBuildFile(file) && !mayMoveFiles) return;
    this.omissions.clear();
    this.opened.clear();
    this.listsByFolder.clear();
    if (kind !== "edited") this.everyBuildFile = undefined;
  }

  private findOmission(source: string): Omission | undefined {
    const above: BuildFile[] = [];
    for (const folder of ancestry(folderOf(source))) {
      if (!this.tops.some((top) => isWithin(folder, top))) break;
      const lists = this.listsIn(folder);
      if (lists.some((build) => build.mentions(source))) return undefined;
      above.push(...lists);
    }
    if (above.some((build) => build.mayFind(source))) return undefined;
    const listing = above
      .map((build) => ({ build, neighbours: build.entries().filter((entry) => this.isNeighbour(entry, source)) }))
      .filter(({ neighbours }) => neighbours.length > 0);
    const isOpen = ({ build, neighbours }: Omission) => neighbours.some((entry) => takesVariable(build, entry));
    return listing.length === 0 || listing.some(isOpen) || this.mayBeBuiltElsewhere(source) ? undefined : listing[0];
  }

  private mayBeBuiltElsewhere(source: string): boolean {
    this.everyBuildFile ??= this.tops.flatMap((top) => this.files.list.filesBelow(top, isBuildFile));
    return this.everyBuildFile.some((path) => {
      const build = this.open(path);
      return build.mentions(source) || build.mayFind(source);
    });
  }

  /** A path that does not lead to a file by itself is taken to lack its start, as in `os.path.join(folder, "a.cpp")`. */
  private isNeighbour({ path, span }: BuildEntry, source: string): boolean {
    const neighbour = childOf(folderOf(source), baseName(path));
    if (!this.files.exists(neighbour)) return false;
    const relative = path.replace(/^.*[})]\//, "");
    const direct = posix.join(folderOf(span.file), relative);
    return this.files.exists(direct) ? direct === neighbour : neighbour.endsWith(`/${relative}`);
  }

  private listsIn(folder: string): readonly BuildFile[] {
    return ensure(this.listsByFolder, folder, () =>
      [...this.files.namesIn(folder)]
        .filter(isList)
        .sort()
        .map((name) => this.open(childOf(folder, name))),
    );
  }

  private open(path: string): BuildFile {
    return ensure(this.opened, path, () => new BuildFile(path, this.files.textIfSmall(path) ?? ""));
  }
}
