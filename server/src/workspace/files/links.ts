import { ensure } from "../../core/collections";
import type { FileSystem } from "./file-system";
import { ancestry, baseName, below, childOf, folderOf, isWithin } from "./paths";

/** Gives a file one path, whichever links led to it. Else it would register once for each, and loops give endless ones. */
export class Links {
  private readonly realFolders = new Map<string, string>();
  private readonly plainPaths = new Map<string, string>();

  /** Below `tops`, the folders that the user named, paths keep those names. */
  constructor(
    private readonly fileSystem: FileSystem,
    private readonly tops: readonly string[],
    private readonly isSource: (file: string) => boolean,
  ) {}

  plainPath(file: string): string {
    if (this.isSource(file)) return file;
    return ensure(this.plainPaths, file, () => {
      // A linked file looks for its own includes beside the link, so it keeps that path unless its target is read too.
      const target = this.fileSystem.isLink(file) ? this.spelled(this.fileSystem.realPath(file), file) : undefined;
      if (target !== undefined && this.isSource(target)) return target;
      return this.spelled(childOf(this.realFolder(folderOf(file)), baseName(file)), file);
    });
  }

  forget(): void {
    this.realFolders.clear();
    this.plainPaths.clear();
  }

  /** From a top if it lies in one, else through as few of the links of `found` as it takes. */
  private spelled(real: string, found: string): string {
    const onTheWay = [...ancestry(folderOf(found))].filter((folder) => this.tops.some((top) => isWithin(folder, top)));
    const start = [...this.tops, ...onTheWay.reverse()].find((folder) => isWithin(real, this.realFolder(folder)));
    return start === undefined ? real : childOf(start, below(this.realFolder(start), real));
  }

  private realFolder(folder: string): string {
    return ensure(this.realFolders, folder, () => this.fileSystem.realPath(folder));
  }
}
