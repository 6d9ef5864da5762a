// The workspace reaches every file through a `FileSystem`. `disk.ts` is the real one, and the tests have one in memory.
import { decode } from "../../core/text/decode";
import { messageOf, UserError } from "../../core/errors";

/** A method that fails throws a `UserError` that names the path and the cause. */
export interface FileSystem {
  /** Follows links. Undefined for a path that is missing, out of reach, or a link that loops. */
  stat(path: string): FileStatus | undefined;
  isLink(path: string): boolean;
  /** The path with every link resolved, spelled as by `canonicalPath`. A missing path is returned as it is. */
  realPath(path: string): string;
  list(folder: string): readonly FolderEntry[];
  read(file: string): Buffer;
  /**
   * The untracked files and folders that git ignores below a folder of a repository, relative to that, and each folder with
   * a final `/`. Undefined where git cannot tell. With `entries`, it looks only at those of the folder.
   */
  ignoredByGit?(folder: string, entries?: readonly string[]): readonly string[] | undefined;
  /** Writes the whole text, or leaves the file as it was. The file's folder must exist. */
  write(file: string, text: string): Promise<void>;
  /** Also makes the folders above it. A folder that exists is left alone. */
  makeFolder(folder: string): void;
}

/** `other` is a pipe, socket or device. */
export type FileKind = "file" | "folder" | "other";

export interface FileStatus {
  readonly kind: FileKind;
  /** In bytes. */
  readonly size: number;
}

export interface FolderEntry {
  readonly name: string;
  readonly kind: FileKind | "link";
}

export function readJson(fileSystem: FileSystem, file: string): unknown {
  const text = decode(fileSystem.read(file));
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UserError(`${file} is not valid JSON: ${messageOf(error).replace(/\s+/g, " ")}`);
  }
}
