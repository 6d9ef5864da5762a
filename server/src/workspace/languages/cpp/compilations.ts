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

/** nvcc always defines these. The version is a recent one, since a guard nearly always asks for at least some release. */
const NVCC: Defines = {
  __CUDACC__: "1",
  __NVCC__: "1",
  __CUDACC_VER_MAJOR__: "12",
  __CUDACC_VER_MINOR__: "8",
  __CUDACC_VER_BUILD__: "0",
};

export interface Configuration {
  readonly name: string;
  readonly environment: Environment;
  /** Those that the environment was made with, but for the releases' own. */
  readonly defines: Defines;
}

/** The helper macros of one release set, and the macros that tell its versions. */
export interface ReleaseEnvironments {
  readonly environments: Environments;
  readonly defines: Defines;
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
    private readonly releaseSets: readonly ReleaseEnvironments[],
    private readonly files: Files,
    private readonly headers: Headers,
    private readonly includers: Includers | undefined,
  ) {}

  /** `inferred` are macros that the project's build files imply. Whatever the user says wins over them. */
  of(file: string, releaseSet: number, inferred: Defines = {}): Compilation {
    const { flags, compiledWith, targets } = this.settings;
    const own = compiledWith?.(file);
    const quotePaths = [...flags.quotePaths, ...(own?.quotePaths ?? [])];
    const includePaths = [...flags.includePaths, ...(own?.includePaths ?? [])];
    const forced = [...flags.forcedIncludes, ...(own?.forcedIncludes ?? [])];
    const ofTargets = [...targets.values()]
      .filter(({ has }) => has(file))
      .flatMap(({ defines }) => Object.entries(defines));
    for (const { file: header } of forced) this.includers?.note(file, header, header);
    return {
      configurations: this.configurationsWith(
        { ...(CUDA_FILE.test(file) && NVCC), ...inferred, ...own?.defines },
        ofTargets,
        releaseSet,
      ),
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

  private configurationsWith(
    own: Defines,
    ofTargets: readonly [string, string | null][],
    releaseSet: number,
  ): readonly Configuration[] {
    const { judged, flags } = this.settings;
    const { environments, defines: versions } = this.releaseSets[releaseSet] as ReleaseEnvironments;
    return ensure(this.configurations, JSON.stringify([own, ofTargets, releaseSet]), () =>
      [...judged].map(([name, ofConfiguration]) => {
        const defines = { ...ofConfiguration, ...own, ...flags.defines, ...Object.fromEntries(ofTargets) };
        return { name, defines, environment: environments.create({ ...versions, ...defines }) };
      }),
    );
  }
}
