import { ensure } from "../../../core/collections";
import type { IncludeTarget } from "../../../syntax/cpp/preprocess/includes";
import { SourceFile } from "../../../syntax/cpp/preprocess/source-file";
import type { Files } from "../../files/files";

/** A file that something includes. It stays the same object through edits, so that resolved includes outlive them. */
class Header implements IncludeTarget {
  readonly isGuess = false;
  /** Null where it cannot be read. */
  source: SourceFile | null | undefined;

  constructor(
    readonly path: string,
    private readonly files: Files,
  ) {}

  load(): SourceFile | undefined {
    if (this.source === undefined) {
      const text = this.files.textIfSmall(this.path);
      this.source = text === undefined ? null : new SourceFile(this.path, text);
    }
    return this.source ?? undefined;
  }
}

/** Keeps each included file, with its directives found, for all its includers. */
export class Headers {
  private readonly byPath = new Map<string, Header>();

  constructor(private readonly files: Files) {}

  target(path: string, isGuess = false): IncludeTarget {
    const header = ensure(this.byPath, path, () => new Header(path, this.files));
    return isGuess ? { path, isGuess, load: () => header.load() } : header;
  }

  /** A unit's own file, which is not kept unless something includes it. Throws `LimitError` for too large a file. */
  open(path: string): SourceFile | undefined {
    const kept = this.byPath.get(path)?.source;
    const text = kept ? undefined : this.files.text(path);
    return kept ?? (text === undefined ? undefined : new SourceFile(path, text));
  }

  /** Says whether anything had included the file. */
  forget(path: string): boolean {
    const header = this.byPath.get(path);
    if (header) header.source = undefined;
    return header !== undefined;
  }
}
