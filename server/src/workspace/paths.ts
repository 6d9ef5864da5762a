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
