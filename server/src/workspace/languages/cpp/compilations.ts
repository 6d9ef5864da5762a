import { ensure } from "../../../core/collections";
import type { Defines, Environments } from "../../../syntax/cpp/preprocess/environment";
import type { ForcedTarget, IncludeSearch } from "../../../syntax/cpp/preprocess/includes";
import type { Environment } from "../../../syntax/cpp/preprocess/macro-table";
import type { Files } from "../../files/files";
import type { Settings } from "../../settings/settings";
import type { Headers } from "./headers";
import { FolderSearch } from "./include-search";
import type { Includers } from "./includers";

const CUDA_FILE = /\.cu(?:h|\.cc)?$/;

export interface Configuration {
  readonly name: string;
  readonly environment: Environment;
}

/** All that a compiler's command line would say about one file. */
export interface Compilation {
  readonly configurations: readonly Configuration[];
  readonly includes: IncludeSearch;
  readonly forcedIncludes: readonly ForcedTarget[];
}

/** Joins the configurations, the compile commands and the user's own flags. Files with the same flags share the parts. */
export class Compilations {
  private readonly configurations = new Map<string, readonly Configuration[]>();
  private readonly searches = new Map<string, IncludeSearch>();

  constructor(
    private readonly settings: Settings,
    private readonly environments: Environments,
    private readonly files: Files,
    private readonly headers: Headers,
    private readonly includers: Includers | undefined,
  ) {}

  of(file: string): Compilation {
    const { flags, compiledWith } = this.settings;
    const own = compiledWith?.(file);
    const quotePaths = [...flags.quotePaths, ...(own?.quotePaths ?? [])];
    const includePaths = [...flags.includePaths, ...(own?.includePaths ?? [])];
    const forced = [...flags.forcedIncludes, ...(own?.forcedIncludes ?? [])];
    for (const { file: header } of forced) this.includers?.note(file, header, header);
    return {
      configurations: this.configurationsWith({ ...(CUDA_FILE.test(file) && { __CUDACC__: "1" }), ...own?.defines }),
      includes: ensure(
        this.searches,
        JSON.stringify([quotePaths, includePaths]),
        () => new FolderSearch({ quotePaths, includePaths }, this.files, this.headers, this.includers),
      ),
      forcedIncludes: forced.map(({ file: header, macrosOnly }) => ({
        target: this.headers.target(header),
        macrosOnly,
      })),
    };
  }

  /** For when a file has come or gone, since any include may then lead elsewhere. */
  forgetIncludes(): void {
    this.searches.clear();
  }

  private configurationsWith(own: Defines): readonly Configuration[] {
    const { judged, flags } = this.settings;
    return ensure(this.configurations, JSON.stringify(own), () =>
      [...judged].map(([name, defines]) => ({
        name,
        environment: this.environments.create({ ...defines, ...own, ...flags.defines }),
      })),
    );
  }
}
