// The disk as it would be with a revision checked out: git's version of each file that differs, and the disk's of all others.
// So ignored files, such as generated headers, and whatever lies outside the repository are as they are today.
import { ensure } from "../../core/collections";
import { UserError } from "../../core/errors";
import { disk } from "../files/disk";
import type { FileStatus, FileSystem, FolderEntry } from "../files/file-system";
import { ancestry, baseName, canonicalPath, childOf, folderOf } from "../files/paths";
import { readStored, type Revision, type StoredFile } from "./revision";

const MOST_LINKS = 40;

export class RevisionFiles implements FileSystem {
  /** For each folder on the way to an edit, the names that lead on, and whether one leads to a file of the revision. */
  private readonly onTheWay = new Map<string, Map<string, boolean>>();
  private readonly realPaths = new Map<string, string>();
  private readonly contents = new Map<string, Buffer>();

  constructor(readonly revision: Revision) {
    for (const [file, stored] of revision.edits) {
      for (const path of ancestry(file)) {
        if (path.endsWith("/")) break;
        const names = ensure(this.onTheWay, folderOf(path), () => new Map());
        names.set(baseName(path), stored !== null || (names.get(baseName(path)) ?? false));
      }
    }
  }

  /** Reads these of the revision's files in one go. Throws `UserError` where the clone lacks one. */
  load(isWanted: (file: string) => boolean): void {
    const wanted = [...this.revision.edits].flatMap(([file, stored]) =>
      stored && (stored.isLink || isWanted(file)) ? { file, stored } : [],
    );
    for (const [id, content] of readStored(wanted.map(({ stored }) => stored))) this.contents.set(id, content);
    const missing = wanted.find(({ stored }) => !this.contents.has(stored.id));
    if (missing) throw this.lacks(missing.file);
  }

  stat(path: string): FileStatus | undefined {
    const real = this.resolve(path);
    const stored = this.revision.edits.get(real);
    if (stored) return stored.isLink ? undefined : { kind: "file", size: this.contentOf(stored)?.length ?? 0 };
    if (this.holdsStored(real)) return { kind: "folder", size: 0 };
    return this.isHidden(real) ? undefined : disk.stat(real);
  }

  isLink(path: string): boolean {
    const own = this.unresolved(path);
    return this.revision.edits.get(own)?.isLink ?? (!this.isHidden(own) && !this.holdsStored(own) && disk.isLink(own));
  }

  realPath(path: string): string {
    return this.stat(path) ? this.resolve(path) : path;
  }

  list(folder: string): readonly FolderEntry[] {
    const real = this.resolve(folder);
    const names = this.onTheWay.get(real);
    if (!names) return disk.list(real);
    const onDisk = !this.isHidden(real) && disk.stat(real)?.kind === "folder" ? disk.list(real) : [];
    const kept = onDisk.filter(({ name }) => !names.get(name) && !this.revision.edits.has(childOf(real, name)));
    const restored = [...names].flatMap(([name, isStored]): FolderEntry[] => {
      const stored = this.revision.edits.get(childOf(real, name));
      return isStored ? [{ name, kind: !stored ? "folder" : stored.isLink ? "link" : "file" }] : [];
    });
    return [...kept, ...restored].sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  read(file: string): Buffer {
    const real = this.resolve(file);
    const stored = this.revision.edits.get(real);
    if (!stored && !this.isHidden(real)) return disk.read(real);
    const content = stored && this.contentOf(stored);
    if (!content) throw this.lacks(file);
    return content;
  }

  /** Git never ignores a tracked file, so one that only the revision tracks is taken out of today's answer. */
  ignoredByGit(folder: string, entries?: readonly string[]): readonly string[] | undefined {
    const top = this.resolve(folder);
    const stillIgnored = (path: string): string[] => {
      const real = childOf(top, path.replace(/\/$/, ""));
      if (this.revision.edits.get(real)) return [];
      if (!this.holdsStored(real)) return [path];
      return this.list(real).flatMap(({ name, kind }) => stillIgnored(`${path}${name}${kind === "folder" ? "/" : ""}`));
    };
    return disk.stat(top) ? disk.ignoredByGit?.(top, entries)?.flatMap(stillIgnored) : [];
  }

  write(file: string): Promise<void> {
    return Promise.reject(new UserError(`Cannot write ${file}: it is a part of ${this.revision.name}`));
  }

  makeFolder(folder: string): void {
    throw new UserError(`Cannot write in ${folder}: it is a part of ${this.revision.name}`);
  }

  private holdsStored(real: string): boolean {
    return this.onTheWay.get(folderOf(real))?.get(baseName(real)) ?? false;
  }

  /** Whether the disk's file or folder, or one above it, is not the revision's. */
  private isHidden(real: string): boolean {
    return [...ancestry(real)].some((path) => this.revision.edits.has(path));
  }

  /** With the links of its folders resolved, but not itself. */
  private unresolved(path: string, links = 0): string {
    return path.endsWith("/") ? path : childOf(this.resolve(folderOf(path), links), baseName(path));
  }

  private resolve(path: string, links = 0): string {
    return ensure(this.realPaths, path, () => {
      const own = this.unresolved(path, links);
      if (own.endsWith("/") || links > MOST_LINKS) return own;
      const stored = this.revision.edits.get(own);
      if (stored?.isLink) return this.resolve(canonicalPath(String(this.contentOf(stored)), folderOf(own)), links + 1);
      return !this.isHidden(own) && !this.holdsStored(own) && disk.isLink(own) ? disk.realPath(own) : own;
    });
  }

  private contentOf(stored: StoredFile): Buffer | undefined {
    const content = this.contents.get(stored.id) ?? readStored([stored]).get(stored.id);
    if (content) this.contents.set(stored.id, content);
    return content;
  }

  private lacks(file: string): UserError {
    return new UserError(`this clone lacks ${file} as of "${this.revision.name}"; fetch that revision with its files`);
  }
}
