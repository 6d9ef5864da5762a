// Reads a compilation database, `compile_commands.json`, which lists the command that compiles each file.
// Each command's flags are worked out as the compiler would; the tests hold them to `g++ -E`.
import * as z from "zod/mini";
import { ensure, unique } from "../../core/collections";
import { decode } from "../../core/text/decode";
import { UserError } from "../../core/errors";
import type { Defines } from "../../syntax/cpp/preprocess/environment";
import { readJson, type FileSystem } from "../files/file-system";
import { baseName, below, canonicalPath, childOf, folderOf, isWithin } from "../files/paths";
import { responseFileWords, shellWords, windowsWords } from "./command-words";
import { compilerOptions, familyOf, type CompilerOption, type CompilerFamily } from "./compiler-options";
import { parseDefine, type Flags } from "./flags";

const entrySchema = z.object({
  directory: z.string(),
  file: z.string(),
  arguments: z.optional(z.array(z.string())),
  command: z.optional(z.string()),
});
type DatabaseEntry = z.infer<typeof entrySchema>;

/** The value of `__cplusplus` for each `-std=c++NN`, under the standard's name and its draft's. */
const STANDARDS = [
  [/\+\+(?:98|03)$/, "199711L"],
  [/\+\+(?:11|0x)$/, "201103L"],
  [/\+\+(?:14|1y)$/, "201402L"],
  [/\+\+(?:17|1z)$/, "201703L"],
  [/\+\+(?:20|2a)$/, "202002L"],
  [/\+\+(?:23|2b|23preview)$/, "202302L"],
  [/\+\+(?:26|2c|latest)$/, "202400L"],
] as const;

export class CompileCommands {
  /** The files that commands take more arguments from, such as `@flags.rsp`. Undefined for one that is missing. */
  readonly responseFiles = new Map<string, string | undefined>();
  /** By the file's path with its folder's links resolved. Flags are worked out on first use. */
  private readonly commands = new Map<string, () => Flags>();
  private readonly realFolders = new Map<string, string>();

  /** Throws `UserError` for a broken database. Paths in `project` are spelled through it, whichever link the build used. */
  constructor(
    private readonly fileSystem: FileSystem,
    database: string,
    private readonly project: string,
  ) {
    const entries = z.array(entrySchema).safeParse(readJson(fileSystem, database)).data;
    if (!entries) throw new UserError(`${database} is not a list of commands, each with "directory" and "file"`);
    for (const entry of entries) {
      const directory = this.realFolder(canonicalPath(entry.directory, folderOf(database)));
      let flags: Flags | undefined;
      const get = () => (flags ??= this.flagsOfEntry(entry, directory));
      ensure(this.commands, this.realFile(canonicalPath(entry.file, directory)), () => get);
      // Response files must be known at once, so that they can be watched, and a missing one reported.
      if (/(?:^|[\s"'])@|-optf|--options-file/.test(entry.arguments?.join(" ") ?? entry.command ?? "")) get();
    }
  }

  /** A file that is compiled twice has the flags of its first command. */
  readonly flagsOf = (file: string): Flags | undefined => this.commands.get(this.realFile(file))?.();

  private flagsOfEntry(entry: DatabaseEntry, directory: string): Flags {
    const { command = "" } = entry;
    const onWindows = /^[a-z]:/i.test(directory) || familyOf(entry.arguments ?? windowsWords(command)) === "msvc";
    const args = entry.arguments ?? (onWindows ? windowsWords : shellWords)(command);
    const family = familyOf(args);
    const pathOf = (written: string) => canonicalPath(onWindows ? written.replaceAll("\\", "/") : written, directory);
    const options = compilerOptions(args.slice(1), family, (name) =>
      (onWindows ? windowsWords : responseFileWords)(this.responseFile(pathOf(name)) ?? ""),
    );

    const { quotePaths, includePaths } = searchPaths(options, (folder) => this.inProject(pathOf(folder)));
    // GCC looks for a forced include in its working directory first, and MSVC beside the source file.
    const first = this.inProject(family === "msvc" ? folderOf(pathOf(entry.file)) : directory);
    const forced = (name: "imacros" | "include") =>
      valuesOf(options, name).map((written) => {
        const path = written.replaceAll("\\", "/");
        const candidates = [first, ...quotePaths, ...includePaths].map((folder) => canonicalPath(path, folder));
        const file = candidates.find((each) => this.fileSystem.stat(each)?.kind === "file") ?? pathOf(written);
        return { file: childOf(this.inProject(folderOf(file)), baseName(file)), macrosOnly: name === "imacros" };
      });
    return {
      defines: { ...predefined(options, family, args), ...definesOf(options) },
      quotePaths,
      includePaths,
      forcedIncludes: [...forced("imacros"), ...forced("include")],
    };
  }

  private responseFile(file: string): string | undefined {
    const spelled = childOf(this.inProject(folderOf(file)), baseName(file));
    return ensure(this.responseFiles, spelled, () =>
      this.fileSystem.stat(file)?.kind === "file" ? decode(this.fileSystem.read(file)) : undefined,
    );
  }

  private inProject(folder: string): string {
    const [real, project] = [this.realFolder(folder), this.realFolder(this.project)];
    if (real === project) return this.project;
    return isWithin(real, project) ? childOf(this.project, below(project, real)) : folder;
  }

  private realFile(file: string): string {
    return childOf(this.realFolder(folderOf(file)), baseName(file));
  }

  private realFolder(folder: string): string {
    return ensure(this.realFolders, folder, () => this.fileSystem.realPath(folder));
  }
}

function valuesOf(options: readonly CompilerOption[], name: CompilerOption["name"]): string[] {
  return options.filter((option) => option.name === name).map(({ value }) => value);
}

/** A later `-D` or `-U` of a macro replaces an earlier one. */
function definesOf(options: readonly CompilerOption[]): Defines {
  const byName = new Map<string, readonly [head: string, value: string | null]>();
  for (const { name, value } of options) {
    const define = name === "D" ? parseDefine(value) : name === "U" ? ([value, null] as const) : undefined;
    if (define) byName.set(define[0].replace(/\(.*/, ""), define);
  }
  return Object.fromEntries(byName.values());
}

/** The compiler's own macros, as far as the command tells them. */
function predefined(options: readonly CompilerOption[], family: CompilerFamily, args: readonly string[]): Defines {
  const standard = valuesOf(options, "std").at(-1) ?? "";
  const version = STANDARDS.find(([name]) => name.test(standard))?.[1];
  const language: Defines = version ? { __cplusplus: version } : {};
  if (family === "gcc") return language;
  if (family === "nvcc")
    return { ...language, __NVCC__: "1", ...(valuesOf(options, "x").includes("cu") && { __CUDACC__: "1" }) };
  // MSVC leaves `__cplusplus` at C++98 unless it is asked not to.
  const tellsStandard = args.some((arg) => /^[-/]Zc:__cplusplus$|clang/.test(arg));
  const windows = { _WIN32: "1", __linux__: null, _MSVC_LANG: version ?? "201402L" };
  return { ...windows, __cplusplus: tellsStandard ? windows._MSVC_LANG : "199711L" };
}

/** Each kind of folder keeps its own order. One that is also a system folder is searched only at that later place. */
function searchPaths(options: readonly CompilerOption[], pathOf: (folder: string) => string) {
  const sysroot = valuesOf(options, "sysroot").at(-1) ?? "";
  const paths = (folders: readonly string[]) => folders.map((folder) => pathOf(folder.replace(/^=/, () => sysroot)));
  const system = paths([...valuesOf(options, "isystem"), ...valuesOf(options, "idirafter")]);
  const ownPaths = (folders: readonly string[]) => paths(folders).filter((path) => !system.includes(path));
  // The old `-I-` makes the `-I` folders before it count only for quoted includes.
  const plain = valuesOf(options, "I");
  const split = plain.indexOf("-");
  return {
    quotePaths: unique(ownPaths([...plain.slice(0, Math.max(split, 0)), ...valuesOf(options, "iquote")])),
    includePaths: unique([...ownPaths(plain.slice(split + 1)), ...system]),
  };
}
