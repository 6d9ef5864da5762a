// A pin is a requirement that allows just one minor release of a framework, such as `torch==2.7.1` or `torch>=2.7,<2.8`.
import { parse as parseToml, TomlError } from "smol-toml";
import { UserError } from "../../core/errors";
import { decode } from "../../core/text/decode";
import { minorOf, minorRank, versionNumbers } from "../../core/version";
import type { FileSystem } from "../files/file-system";
import { baseName, canonicalPath, childOf, folderOf } from "../files/paths";

export interface Pin {
  readonly framework: string;
  /** With its patch number only where the pin gives one. Absent where the file names the framework, but is not valid TOML. */
  readonly version?: string;
  readonly file: string;
}

export const PIN_FILE = /^(pyproject\.toml|requirements.*\.txt)$/i;

const FRAMEWORKS = ["torch", "tensorflow"];
const PACKAGE =
  /^\s*(torch|tensorflow)(?:[-_.](?:cpu|gpu|macos|aarch64|intel|rocm))?\s*(?:\[[^\]]*\])?\s*\(?([<>=~!][^;)]*)/i;
const CLAUSE = /(===?|~=|!=|[<>]=?|[~^]|=?)\s*v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(\.\*)?[\w.+-]*/g;

/** The pins of a folder's own files and of those that they take in with `-r`. Adds each file that it reads to `read`. */
export function pinsIn(fileSystem: FileSystem, folder: string, read: Set<string>): Pin[] {
  const pinsOf = (file: string): Pin[] => {
    if (read.has(file)) return [];
    read.add(file);
    const text = fileSystem.stat(file)?.kind === "file" ? orNothing(() => decode(fileSystem.read(file)), "") : "";
    const lines = /\.toml$/i.test(file) ? requirementsOfProject(text) : requirementsOfList(text);
    if (!lines)
      return FRAMEWORKS.filter((name) => text.toLowerCase().includes(name)).map((framework) => ({ framework, file }));
    return lines.flatMap((line) => {
      const included = /^\s*(?:-[rc]\s*|--(?:requirement|constraint)[\s=]+)(.*\S)/.exec(line)?.[1];
      if (included !== undefined) return pinsOf(canonicalPath(included, folderOf(file)));
      const [, name, clauses = ""] = PACKAGE.exec(line) ?? [];
      const version = name === undefined ? undefined : pinnedVersion(clauses);
      return name && version ? [{ framework: name.toLowerCase(), version, file }] : [];
    });
  };
  const files = orNothing(() => fileSystem.list(folder), []).map(({ name }) => childOf(folder, name));
  return files
    .filter((file) => PIN_FILE.test(baseName(file)))
    .sort()
    .flatMap(pinsOf);
}

function requirementsOfList(text: string): string[] {
  const lines = text.replace(/\\\r?\n/g, " ").split(/\r\n?|\n/);
  return lines.map((line) => line.replace(/(^|\s)#.*|\s--(hash|config).*/, ""));
}

/** Those of the standard tables, and Poetry's. Undefined for a syntax error. */
function requirementsOfProject(text: string): string[] | undefined {
  const root = /torch|tensorflow/i.test(text) ? orNothing<unknown>(() => parseToml(text), undefined) : {};
  if (root === undefined) return undefined;
  const at = (...path: string[]) =>
    path.reduce<unknown>((table, key) => Reflect.get(Object(table), key) as unknown, root);
  const entriesAt = (...path: string[]) => Object.entries(Object(at(...path)) as Record<string, unknown>);
  const lists = [
    at("project", "dependencies"),
    at("build-system", "requires"),
    ...[...entriesAt("project", "optional-dependencies"), ...entriesAt("dependency-groups")].map(([, list]) => list),
  ];
  const ofPoetry = entriesAt("tool", "poetry", "dependencies").flatMap(([name, choices]) =>
    [choices].flat().map((choice) => {
      const version = typeof choice === "string" ? choice : (Reflect.get(Object(choice), "version") as unknown);
      return typeof version === "string" && !version.includes("|") ? name + version.replace(/^(?=\d)/, "==") : "";
    }),
  );
  return [...lists.flat().filter((each) => typeof each === "string"), ...ofPoetry];
}

/** Undefined where the clauses allow several minor releases, or none. */
function pinnedVersion(clauses: string): string | undefined {
  let [lowest, highest] = [0, Infinity];
  let exact: string | undefined;
  const excluded = new Set<number>();
  for (const [, operator = "", major, minor, patch, star] of clauses.matchAll(CLAUSE)) {
    const version = [major, minor ?? 0, patch ?? 0].join(".");
    const rank = minorRank(version);
    const lastOfMajor = minorRank(`${versionNumbers(version)[0] + 1}`) - 1;
    if (operator === "!=") {
      if (star && minor && !patch) excluded.add(rank);
      continue;
    }
    if (!operator.startsWith("<")) lowest = Math.max(lowest, rank);
    if (operator.startsWith(">")) continue;
    const isOpen = operator === "^" || (operator === "~=" && !patch) || (!minor && (star || operator === "~"));
    highest = Math.min(highest, isOpen ? lastOfMajor : operator === "<" && !Number(patch) ? rank - 1 : rank);
    if (operator.startsWith("=") && !star) exact = version;
  }
  const { length, 0: only = 0 } = Array.from(
    { length: Math.min(highest - lowest + 1, 100) },
    (_, step) => lowest + step,
  ).filter((rank) => !excluded.has(rank));
  return length === 1 ? (exact ?? minorOf(`${Math.floor(only / 1000)}.${only % 1000}`)) : undefined;
}

/** A file that cannot be read or parsed is the installer's business, and pins nothing. */
function orNothing<T>(action: () => T, nothing: T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof UserError || error instanceof TomlError) return nothing;
    throw error;
  }
}
