// The file system of a workspace that reads the working tree first, and then takes a revision as edits to it.
import { ensure, unique } from "../../core/collections";
import { disk } from "../files/disk";
import type { FileSystem, FolderEntry } from "../files/file-system";
import { ancestry, below, childOf, isWithin } from "../files/paths";
import type { Revision } from "./revision";
import type { RevisionFiles } from "./revision-files";

export class SwitchedFiles implements FileSystem {
  private current: FileSystem = disk;
  /** Git names a file by its real path, and the workspace may know it through one of these. */
  private readonly links = new Set<string>();
  private readonly ignored = new Map<string, readonly string[] | undefined>();

  stat = (path: string) => this.current.stat(path);
  isLink = (path: string) => this.current.isLink(path);
  realPath = (path: string) => this.current.realPath(path);
  read = (file: string) => this.current.read(file);
  write = (file: string, text: string) => this.current.write(file, text);
  makeFolder = (folder: string) => this.current.makeFolder(folder);

  list(folder: string): readonly FolderEntry[] {
    const entries = this.current.list(folder);
    for (const { name, kind } of entries) if (kind === "link") this.links.add(childOf(folder, name));
    return entries;
  }

  /** Each new or deleted file has the folders walked again, and git need not be asked each time. */
  ignoredByGit(folder: string, entries?: readonly string[]): readonly string[] | undefined {
    return ensure(this.ignored, folder, () => this.current.ignoredByGit?.(folder, entries));
  }

  switchTo(files: RevisionFiles): void {
    this.current = files;
    this.ignored.clear();
  }

  /** Each edited file under every path by which the workspace may know it. `tops` are the paths that the user gave. */
  pathsOf({ edits }: Revision, tops: readonly string[]): string[] {
    const files = [...edits.keys()];
    const entrances = unique([...tops.flatMap((top) => [...ancestry(top)]), ...this.links]);
    const aliases = entrances.flatMap((path) => {
      const real = disk.realPath(path);
      const reached = real === path ? [] : files.filter((file) => isWithin(file, real));
      return reached.map((file) => (file === real ? path : childOf(path, below(real, file))));
    });
    return unique([...files, ...aliases]);
  }
}
