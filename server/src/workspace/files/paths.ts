import path from "node:path";

/** The one spelling of a path that spans and the index use: absolute, with `/` and a lower-case drive letter. */
export function canonicalPath(file: string, from = ".", platform: path.PlatformPath = path): string {
  const absolute = platform.resolve(from, file).replaceAll(platform.sep, "/");
  return absolute.replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
}

export function isWithin(file: string, folder: string): boolean {
  return file === folder || file.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** A file that ships with OpLens, by its path from the package's root. */
export function packagedFile(relative: string): string {
  return path.join(path.dirname(require.resolve("oplens/package.json")), relative);
}

export function folderOf(file: string): string {
  const folder = path.posix.dirname(file);
  return folder.endsWith(":") ? `${folder}/` : folder;
}

export function baseName(file: string): string {
  return file.slice(file.lastIndexOf("/") + 1);
}

export function childOf(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

/** The part of a path below a folder that it is within. */
export function below(folder: string, file: string): string {
  return file.slice(childOf(folder, "").length);
}

/** The folder itself, then each one above it. */
export function* ancestry(folder: string): Iterable<string> {
  for (let current = folder; ; current = folderOf(current)) {
    yield current;
    if (current.endsWith("/")) return;
  }
}
