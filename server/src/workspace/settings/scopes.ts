import type { Role } from "../../core/scope";
import { below, isWithin } from "../files/paths";
import type { Settings } from "./settings";

const TEST = /(?:^|\/)(?:tests?|[^/]*_tests|testing)\/|(?:^|\/)(?:test_[^/]*|[^/]*_test\.[^/]*)$/;
const EXAMPLE = /(?:^|\/)(?:examples?|benchmarks?)\//;

/**
 * Whether a file is a test, an example or a main file. Only the part of its path below the given folder counts, so
 * `oplens check tests` reports at full severity. For a list of files, as a commit hook passes, the part below the working
 * directory counts; otherwise the tests in that list would conflict with each other.
 */
export function roleOf(file: string, settings: Settings): Role {
  const { folders, files, root, context } = settings;
  const given = folders.filter((folder) => isWithin(file, folder)).sort((a, b) => b.length - a.length)[0];
  const base = isContext(file, settings)
    ? context
    : (given ?? (folders.length + files.length > 1 && isWithin(file, root) ? root : undefined));
  const path = base === undefined ? "" : below(base, file);
  return TEST.test(path) ? "test" : EXAMPLE.test(path) ? "example" : "main";
}

export function isContext(file: string, { folders, files, context }: Settings): boolean {
  return context !== undefined && !folders.some((folder) => isWithin(file, folder)) && !files.includes(file);
}

export function targetsOf(file: string, { targets }: Settings): string[] | undefined {
  const names = [...targets].filter(([, target]) => target.has(file)).map(([name]) => name);
  return names.length > 0 ? names : undefined;
}
