import { ensure } from "../../../core/collections";
import { anyFileNamed } from "../../files/files";
import type { FileChange } from "../language";

/** Which file includes which, to tell what a change outdates. An include that is gone stays, and costs only a reading. */
export class Includers {
  private readonly byIncluded = new Map<string, Set<string>>();

  /** `path` is as written, and `found` is the file that it led to. */
  note(includer: string, path: string, found: string | undefined): void {
    // A new file of that name, anywhere, may take the include over.
    ensure(this.byIncluded, anyFileNamed(path), () => new Set()).add(includer);
    if (found !== undefined) ensure(this.byIncluded, found, () => new Set()).add(includer);
  }

  /** The files that include a changed one, however indirectly. */
  of(changes: readonly FileChange[]): Set<string> {
    const keys = changes.flatMap(({ file, kind }) => (kind === "edited" ? [file] : [file, anyFileNamed(file)]));
    const includers = new Set(keys.flatMap((key) => [...(this.byIncluded.get(key) ?? [])]));
    // A set's iteration takes in what is added on the way.
    for (const file of includers) for (const outer of this.byIncluded.get(file) ?? []) includers.add(outer);
    return includers;
  }
}
