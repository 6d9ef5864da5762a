import { ensure } from "../../core/collections";
import type { Finding, Severity } from "../../core/finding";
import { isCpp } from "../../syntax/cpp/file-names";
import { ancestry, baseName, childOf, folderOf, isWithin } from "../files/paths";
import { choosesBetween } from "./build-branches";
import { BuildFile } from "./build-file";

const BUILD_FILES = ["CMakeLists.txt", "BUILD", "BUILD.bazel"];
const WITH_BRANCHES = ["CMakeLists.txt", "setup.py"];
const FINDS_FILES_ITSELF = /aux_source_directory|\*[\w-]*\.c|[\w.]\*|(?:\}|%s)[\w-]*\.c|["'] *\+ *\w/i;
const INCLUDES_LIST = /\binclude\s*\([^)]*\.cmake/i;

interface BuildList {
  /** The build file also takes sources by a wildcard or a computed name, so it may build one that it does not name. */
  readonly isOpen: boolean;
  names(file: string): boolean;
}

/** Why the two files of a conflict may never be loaded together, and the severity that is left. */
export interface Doubt {
  readonly severity: Severity;
  readonly remark: string;
}

/** Builds are not evaluated, but their text often shows that the two files of a conflict are never linked. */
export class BuildLists {
  private readonly lists = new Map<string, BuildList>();
  private readonly opened = new Map<string, BuildFile | undefined>();

  constructor(
    private readonly root: string,
    private readonly textOf: (file: string) => string | undefined,
  ) {}

  doubt({ span, twin, severity, includers }: Finding): Doubt | undefined {
    const [file, rival] = includers ?? [span.file, twin?.file];
    if (severity === "hint" || rival === undefined || rival === file) return undefined;
    // A build file lists what is compiled, and so says nothing of a Python or YAML file.
    if (!isCpp(file) || !isCpp(rival)) return undefined;
    const leftOut = this.leftOut(file, rival);
    if (leftOut !== undefined)
      return { severity: "hint", remark: `This holds only if ${leftOut} is built, and no build file names it.` };
    const chooser = this.above(file, WITH_BRANCHES).find((build) => choosesBetween(build, file, rival));
    if (chooser) {
      const remark = `This holds only if both files are built, and ${baseName(chooser.path)} chooses between them.`;
      return { severity: "hint", remark };
    }
    const [own, other] = [file, rival].map((each) => this.above(each, ["setup.py"])[0]);
    return own && other && own !== other && severity === "error"
      ? { severity: "warning", remark: "This holds only if both packages are loaded: each file has its own setup.py." }
      : undefined;
  }

  forget(file: string): void {
    if (BUILD_FILES.includes(baseName(file))) this.lists.delete(folderOf(file));
    this.opened.delete(file);
  }

  /** Old copies of a source file often stay beside the new one, where the nearest build file that names either names only one. */
  private leftOut(file: string, twin: string): string | undefined {
    if (folderOf(twin) !== folderOf(file)) return undefined;
    const names = [file, twin].map(baseName);
    const lists = this.foldersAbove(file).map((folder) => this.listIn(folder));
    const nearest = lists.findIndex((list) => names.some((name) => list.names(name)));
    if (nearest < 0 || lists.slice(0, nearest + 1).some(({ isOpen }) => isOpen)) return undefined;
    // A list further up may mean a namesake in another folder, or leave the rest to a file that it includes.
    const endings = names.flatMap((name) => [`${baseName(folderOf(file))}/${name}`, `}/${name}`]);
    const isSure = (build: BuildFile) =>
      build.entries().some(({ path }) => endings.some((ending) => path.endsWith(ending))) &&
      !INCLUDES_LIST.test(build.text);
    if (nearest > 0 && !this.above(file, BUILD_FILES).some(isSure)) return undefined;
    return names.find((name) => !lists.some((list) => list.names(name)));
  }

  /** The build files of these names on the way from a source file to the root, the nearest first. */
  private above(file: string, names: readonly string[]): BuildFile[] {
    const open = (path: string) => {
      const text = this.textOf(path);
      return text === undefined ? undefined : new BuildFile(path, text);
    };
    return this.foldersAbove(file)
      .flatMap((folder) => names.map((name) => childOf(folder, name)))
      .flatMap((path) => ensure(this.opened, path, () => open(path)) ?? []);
  }

  private foldersAbove(file: string): string[] {
    return [...ancestry(folderOf(file))].filter((each) => isWithin(each, this.root));
  }

  private listIn(folder: string): BuildList {
    return ensure(this.lists, folder, () => {
      const text = BUILD_FILES.map((name) => this.textOf(childOf(folder, name)) ?? "")
        .join("\n")
        .replace(/#.*/g, "");
      const words = new Set(text.split(/[^\w-]+/));
      // Bazel's rules for kernels take a file's name without its ending.
      return { isOpen: FINDS_FILES_ITSELF.test(text), names: (file) => words.has(file.replace(/\..*/, "")) };
    });
  }
}
