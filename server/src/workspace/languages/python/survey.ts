import { LimitError } from "../../../core/errors";
import type { Api } from "../../../syntax/python/api";
import { scanImports } from "../../../syntax/python/parse/imports";
import type { Files } from "../../files/files";

/** Up to this many Python files are all read, since their wrappers may well lie outside the paths given. */
const FEW_FILES = 200;

/**
 * Where no Python file uses an API, none can import a wrapper of it either. Knowing that spares a large tree of
 * another framework the following of all its imports.
 */
export class Survey {
  /** The files that cannot reach an API. Undefined once any file uses an API. */
  private unrelated: Set<string> | undefined = new Set();

  constructor(
    private readonly api: Api,
    private readonly files: Files,
  ) {
    const sources = [...files.list.sources].filter((file) => file.endsWith(".py"));
    if (sources.length <= FEW_FILES) this.unrelated = undefined;
    this.update(sources);
  }

  rulesOut(file: string): boolean {
    return this.unrelated?.has(file) ?? false;
  }

  /** Takes in changed files, and gives those that are no longer ruled out. */
  update(changed: readonly string[]): string[] {
    const { unrelated } = this;
    if (!unrelated) return [];
    for (const file of changed) {
      const bytes = this.bytesOf(file);
      unrelated.delete(file);
      const namesApi = bytes && this.api.isMentionedIn(bytes);
      if (namesApi && this.api.isUsedIn(bytes)) {
        this.unrelated = undefined;
        return [...unrelated];
      }
      // One that imports the package, or something named after it, may use a wrapper from outside the files to read.
      if (bytes && !(namesApi && this.importsApi(bytes))) unrelated.add(file);
    }
    return [];
  }

  private importsApi(bytes: Buffer): boolean {
    return scanImports(bytes).some(({ module, name }) => this.api.isMentionedIn(Buffer.from(`${module} ${name}`)));
  }

  private bytesOf(file: string): Buffer | undefined {
    try {
      return this.files.bytes(file);
    } catch (error) {
      if (error instanceof LimitError) return undefined;
      throw error;
    }
  }
}
