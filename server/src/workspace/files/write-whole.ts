import { chmodSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { messageOf, UserError } from "../../core/errors";

/** Leaves the file as it was if anything fails. A link to it stays a link, and its permissions stay. */
export function writeWhole(file: string, text: string): void {
  try {
    const existing = statSync(file, { throwIfNoEntry: false });
    // A pipe or a device cannot be replaced, only written to.
    if (existing && !existing.isFile()) writeFileSync(file, text);
    else replace(existing ? realpathSync(file) : file, text, existing?.mode);
  } catch (error) {
    throw new UserError(`Cannot write ${file}: ${messageOf(error).replace(/, \w+ '.*/s, "")}`);
  }
}

function replace(file: string, text: string, mode: number | undefined): void {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, text);
    if (mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
