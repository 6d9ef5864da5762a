import { lstatSync, readFileSync, realpathSync, statSync, type Stats } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { decode } from "../../core/decode";
import { messageOf, UserError } from "../../core/errors";
import { canonicalPath } from "./paths";

/** For a file that the user named, so that a failure is theirs to mend. */
export function readText(file: string): string {
  try {
    return decode(readFileSync(file));
  } catch (error) {
    throw new UserError(cannotRead(file, error));
  }
}

export function readJson(file: string): unknown {
  const text = readText(file);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UserError(`${file} is not valid JSON: ${messageOf(error).replace(/\s+/g, " ")}`);
  }
}

/** Undefined for what is missing, out of reach, or a link that loops. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

export function realPath(path: string): string {
  return statOf(path) ? canonicalPath(realpathSync(path)) : path;
}

export function cannotRead(path: string, error: unknown): string {
  const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return `cannot read ${path}: ${cause ?? messageOf(error)}`;
}
