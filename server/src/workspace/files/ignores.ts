import { decode } from "../../core/text/decode";
import type { FileSystem } from "./file-system";
import { ancestry, below, childOf } from "./paths";
import { ignoreTest, type IgnoreTest } from "./patterns";

export const VENDORED = "third_party";
const MOST_NAMES = 200;

interface Source {
  readonly folder: string;
  readonly test: IgnoreTest;
}

/** Says which paths of one folder are ignored. In a repository git is asked. Elsewhere the `.gitignore` files are read. */
export class Ignores {
  private constructor(
    private readonly fileSystem: FileSystem,
    /** The nearest first. */
    private readonly sources: readonly Source[],
    private readonly isFromGit: boolean,
  ) {}

  /** For the folder that a walk starts in. Someone who names an ignored folder wants it read. */
  static at(fileSystem: FileSystem, top: string): Ignores {
    const folders = [...ancestry(top)];
    const repository = folders.findIndex((folder) => fileSystem.stat(childOf(folder, ".git")));
    const asked = repository < 0 ? undefined : Ignores.fromGit(fileSystem, top);
    if (asked) return asked;
    const above = folders.slice(1, repository + 1).flatMap((folder) => ignoreFileIn(fileSystem, folder));
    const isIgnored = new Ignores(fileSystem, above, false).has(`${top}/`);
    return new Ignores(fileSystem, [...ignoreFileIn(fileSystem, top), ...(isIgnored ? [] : above)], false);
  }

  private static fromGit(fileSystem: FileSystem, folder: string): Ignores | undefined {
    const paths = fileSystem.ignoredByGit?.(folder, withoutVendored(fileSystem, folder));
    const ignored = new Set(paths);
    return (
      paths &&
      new Ignores(
        fileSystem,
        [{ folder, test: (path) => ignored.has(path) || (ignored.has(path.slice(0, -1)) && path.endsWith("/")) }],
        true,
      )
    );
  }

  /** For a folder below, which has these entries. No outer pattern reaches into a nested repository. */
  within(folder: string, hasEntry: (name: string) => boolean): Ignores {
    const { fileSystem } = this;
    if (hasEntry(".git"))
      return Ignores.fromGit(fileSystem, folder) ?? new Ignores(fileSystem, ignoreFileIn(fileSystem, folder), false);
    if (this.isFromGit || !hasEntry(".gitignore")) return this;
    return new Ignores(fileSystem, [...ignoreFileIn(fileSystem, folder), ...this.sources], false);
  }

  /** A folder's path ends in `/`. */
  has(path: string): boolean {
    for (const { folder, test } of this.sources) {
      const ignored = test(below(folder, path));
      if (ignored !== undefined) return ignored;
    }
    return false;
  }
}

/** Vendored code is not read, and may be most of a tree, so git is spared it. A command line has room for few names. */
function withoutVendored(fileSystem: FileSystem, folder: string): string[] | undefined {
  if (!fileSystem.stat(childOf(folder, VENDORED))) return undefined;
  const names = fileSystem
    .list(folder)
    .map(({ name }) => name)
    .filter((name) => name !== VENDORED && name !== ".git");
  return names.length <= MOST_NAMES ? names : undefined;
}

function ignoreFileIn(fileSystem: FileSystem, folder: string): Source[] {
  try {
    const lines = decode(fileSystem.read(childOf(folder, ".gitignore"))).split(/\r?\n/);
    const patterns = lines.filter((line) => line.trim() !== "" && !line.startsWith("#"));
    return [{ folder, test: ignoreTest(patterns) }];
  } catch {
    return [];
  }
}
