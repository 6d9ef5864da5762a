import type { NamedFile } from "../../../../syntax/cpp/prefilter/named-files";
import { baseName } from "../../../files/paths";
import { isGuess, type Headers } from "../headers";

/** The headers that register in whichever file includes them: by their own code, or by including such a header. */
export class RegisteringHeaders {
  private readonly names: Set<string>;

  constructor(
    private readonly headers: Headers,
    private readonly searchedFrom: (file: string) => readonly string[],
    readonly known = new Set<string>(),
  ) {
    this.names = new Set([...known].map(baseName));
  }

  /** Whether one of those that a file names is such a header. */
  hasOneAmong(named: readonly NamedFile[], file: string): boolean {
    const isOne = (each: NamedFile) => this.names.has(each.name) && this.known.has(this.locate(each, file) ?? "");
    return this.known.size > 0 && named.some(isOne);
  }

  sharesNameWith(path: string): boolean {
    return this.names.has(baseName(path));
  }

  /** Adds those of the candidates that register, and then those that include one. */
  growFrom(candidates: readonly string[], registers: (file: string) => boolean): void {
    for (let size = -1; size < this.known.size;) {
      size = this.known.size;
      for (const file of candidates) {
        if (this.known.has(file) || !(registers(file) || this.hasOneAmong(this.headers.namedIn(file), file))) continue;
        this.known.add(file);
        this.names.add(baseName(file));
      }
    }
  }

  private locate({ path, isAngled }: NamedFile, file: string): string | undefined {
    const includePaths = this.searchedFrom(file);
    const found = this.headers.locate(path, file, includePaths);
    return found !== undefined && isAngled && isGuess(path, file, found, includePaths) ? undefined : found;
  }
}
