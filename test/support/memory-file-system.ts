import path from "node:path";
import { UserError } from "../../server/src/core/errors";
import type { FileSystem } from "../../server/src/workspace/files/file-system";
import { canonicalPath, childOf } from "../../server/src/workspace/files/paths";

type Folder = Map<string, Folder | Buffer>;

/** Files and folders in memory. It has no links, pipes or permissions: tests of those use the disk. */
export class MemoryFileSystem implements FileSystem {
  private readonly top: Folder = new Map();

  stat(file) {
    const node = this.find(file);
    if (!node) return undefined;
    return node instanceof Map
      ? ({ kind: "folder", size: 0 } as const)
      : ({ kind: "file", size: node.length } as const);
  }

  isLink = () => false;
  realPath = (file) => file;

  list(folder) {
    const node = this.find(folder);
    if (!(node instanceof Map)) throw new UserError(`cannot read ${folder}: no such file or directory`);
    return [...node.keys()].sort().map((name) => ({ name, kind: this.stat(childOf(folder, name))!.kind }));
  }

  read(file) {
    const node = this.find(file);
    if (!(node instanceof Buffer)) throw new UserError(`cannot read ${file}: no such file or directory`);
    return node;
  }

  async write(file, text) {
    if (!this.find(path.dirname(file))) throw new UserError(`Cannot write ${file}: no such file or directory`);
    this.set(file, text);
  }

  makeFolder(folder) {
    let node = this.top;
    for (const name of namesOf(folder)) {
      if (!node.has(name)) node.set(name, new Map());
      node = node.get(name) as Folder;
    }
    return node;
  }

  /** Writes a file, and makes its folders. */
  set(file, content: string | Buffer) {
    this.makeFolder(path.dirname(file)).set(path.basename(file), Buffer.from(content));
  }

  /** Removes a file, or a folder with all that is in it. */
  remove(file) {
    (this.find(path.dirname(file)) as Folder | undefined)?.delete(path.basename(file));
  }

  private find(file) {
    let node: Folder | Buffer | undefined = this.top;
    for (const name of namesOf(file)) node = node instanceof Map ? node.get(name) : undefined;
    return node;
  }
}

function namesOf(file) {
  return canonicalPath(file).split("/").filter(Boolean);
}
