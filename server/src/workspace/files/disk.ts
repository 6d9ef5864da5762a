// The real file system. No other module of the server may import `fs`; `npm run layers` checks that.
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { messageOf, UserError } from "../../core/errors";
import type { ModelFiles } from "../../core/answers/model-check";
import type { FileKind, FileSystem } from "./file-system";
import { ignoredByGit } from "./git";
import { canonicalPath } from "./paths";

export const disk: FileSystem & Pick<ModelFiles, "readPart"> = {
  stat(path) {
    const stats = orUndefined(() => fs.statSync(path, { throwIfNoEntry: false }));
    return stats && { kind: kindOf(stats), size: stats.size };
  },

  isLink: (path) => orUndefined(() => fs.lstatSync(path).isSymbolicLink()) ?? false,

  // The native call also settles letter case, on a disk that ignores it.
  realPath: (path) => orUndefined(() => canonicalPath(fs.realpathSync.native(path))) ?? path,

  list: (folder) =>
    orUserError(`cannot read ${folder}`, () => fs.readdirSync(folder, { withFileTypes: true })).map((entry) => ({
      name: entry.name,
      kind: entry.isSymbolicLink() ? "link" : kindOf(entry),
    })),

  read: (file) => orUserError(`cannot read ${file}`, () => fs.readFileSync(file)),

  readPart: (file, start, length) =>
    orUserError(`cannot read ${file}`, () => {
      const [part, descriptor] = [Buffer.alloc(length), fs.openSync(file, "r")];
      try {
        return part.subarray(0, fs.readSync(descriptor, part, 0, length, start));
      } finally {
        fs.closeSync(descriptor);
      }
    }),

  ignoredByGit,

  async write(file, text) {
    // Few runs write a file, so the library is loaded only here. It keeps a link a link, and keeps permissions.
    const { default: writeFileAtomic } = await import("write-file-atomic");
    orUserError(`Cannot write ${file}`, () => {
      const existing = fs.statSync(file, { throwIfNoEntry: false });
      // A pipe or a device cannot be replaced, only written to.
      if (existing?.isFile() === false) return fs.writeFileSync(file, text);
      // Replacing a file takes only the right to write in its folder, and would go around the file's own protection.
      if (existing && (existing.mode & 0o222) === 0) throw new Error("it is read-only");
      // We fill the draft ourselves, since the library does not notice when a full disk takes only part of the text.
      writeFileAtomic.sync(file, "", { tmpfileCreated: (draft) => fs.writeFileSync(draft, text) });
    });
  },

  makeFolder: (folder) =>
    void orUserError(`Cannot write in ${folder}`, () => fs.mkdirSync(folder, { recursive: true })),
};

/** Says whether standard output is a file. Node's stream would not notice if that took only a part of the text. */
export function writeIfRedirected(text: string): boolean {
  const isFile = orUndefined(() => fs.fstatSync(process.stdout.fd).isFile()) ?? false;
  if (isFile) orUserError("Cannot write the output", () => fs.writeFileSync(process.stdout.fd, text));
  return isFile;
}

/** A new folder on the disk, for a file that another program writes or opens. */
export function temporaryFolder(prefix: string): { readonly path: string; readonly remove: () => void } {
  const path = fs.mkdtempSync(join(tmpdir(), prefix));
  return { path, remove: () => fs.rmSync(path, { recursive: true, force: true }) };
}

function kindOf(entry: fs.Stats | fs.Dirent): FileKind {
  return entry.isFile() ? "file" : entry.isDirectory() ? "folder" : "other";
}

function orUndefined<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function orUserError<T>(failure: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw new UserError(`${failure}: ${cause ?? messageOf(error)}`);
  }
}
