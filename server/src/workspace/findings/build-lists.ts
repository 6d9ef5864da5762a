import { ensure } from "../../core/collections";
import type { Finding } from "../../core/finding";
import { isCpp } from "../../syntax/cpp/file-names";
import { ancestry, baseName, childOf, folderOf, isWithin } from "../files/paths";

const BUILD_FILES = ["CMakeLists.txt", "BUILD", "BUILD.bazel"];
const FINDS_FILES_ITSELF = /aux_source_directory|\*[\w-]*\.c|[\w.]\*|(?:\}|%s)[\w-]*\.c|["'] *\+ *\w/i;

interface BuildList {
  /** The build file also takes sources by a wildcard or a computed name, so it may build one that it does not name. */
  readonly isOpen: boolean;
  names(file: string): boolean;
}

/**
 * Old copies of a source file often stay beside the new one. Builds are not evaluated, but if two files of a folder
 * conflict, and its build file names only one of them, the two are probably never linked.
 */
export class BuildLists {
  private readonly lists = new Map<string, BuildList>();

  constructor(
    private readonly root: string,
    private readonly textOf: (file: string) => string | undefined,
  ) {}

  /** The name of the one file of a conflict that seems not to be built. */
  leftOut({ span, twin }: Finding): string | undefined {
    const folder = folderOf(span.file);
    if (!twin || twin.file === span.file || folderOf(twin.file) !== folder) return undefined;
    // A build file lists what is compiled, and so says nothing of a Python or YAML file.
    if (!isCpp(span.file) || !isCpp(twin.file)) return undefined;
    const own = this.listIn(folder);
    const [name, another] = [span, twin].map(({ file }) => baseName(file)).filter((each) => !own.names(each));
    if (name === undefined || another !== undefined || own.isOpen) return undefined;
    const above = [...ancestry(folder)].filter((each) => isWithin(each, this.root));
    return above.some((each) => this.listIn(each).names(name)) ? undefined : name;
  }

  forget(file: string): void {
    if (BUILD_FILES.includes(baseName(file))) this.lists.delete(folderOf(file));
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
