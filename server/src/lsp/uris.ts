import path from "node:path";
import { URI } from "vscode-uri";
import { UserError } from "../core/errors";
import { canonicalPath } from "../workspace/files/paths";

/** Undefined for what is no file: an untitled document that has no path yet, a revision in version control. */
export function fileOf(uri: string, platform: path.PlatformPath = path): string | undefined {
  return /^(file:|untitled:\/)/i.test(uri) ? canonicalPath(URI.parse(uri).fsPath, ".", platform) : undefined;
}

export function requireFile(uri: string): string {
  const file = fileOf(uri);
  if (file === undefined) throw new UserError(`${uri} is not a file on disk. Save it first.`);
  return file;
}

export function uriOf(file: string): string {
  return URI.file(file).toString();
}
