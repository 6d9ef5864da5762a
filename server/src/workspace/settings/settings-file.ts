import {
  applyEdits,
  findNodeAtLocation,
  modify,
  parseTree,
  getNodeValue,
  printParseErrorCode,
  type JSONPath,
  type ParseError,
} from "jsonc-parser";
import english from "zod/v4/locales/en.js";
import type { Fix } from "../../core/edit";
import { messageOf } from "../../core/errors";
import { nearest } from "../../core/text/nearest";
import { decode } from "../../core/text/decode";
import type { FileSystem } from "../files/file-system";
import { releaseNamed, unknownRelease } from "./releases";
import { settingsSchema, targetSchema, type SettingsFile } from "./settings-schema";

export const SETTINGS_FILE = "oplens.json";

/**
 * Gives the values that are right, and adds a line to `problems` for each that is not. Comments and trailing commas are
 * allowed, as in the editor's own settings. `codes` are the known finding codes.
 */
export function readSettingsFile(
  fileSystem: FileSystem,
  file: string,
  codes: readonly string[],
  problems: string[],
): SettingsFile {
  let text: string;
  try {
    text = decode(fileSystem.read(file));
  } catch (error) {
    problems.push(messageOf(error));
    return {};
  }
  const report = (offset: number, message: string) =>
    problems.push(`${file}:${text.slice(0, offset).split("\n").length}: ${message}`);

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) report(errors[0].offset, `this is not valid JSON (${printParseErrorCode(errors[0].error)})`);
  if (!tree) return {};

  const values: unknown = getNodeValue(tree);
  const mistakes = mistakesIn(values, codes);
  for (const { path, message } of mistakes) report(findNodeAtLocation(tree, path)?.offset ?? 0, message);
  // From the back, so that taking one item out of a list does not move the next one.
  for (const { path } of mistakes.toReversed()) remove(values, path);
  return settingsSchema.safeParse(values).data ?? {};
}

function mistakesIn(values: unknown, codes: readonly string[]): { path: JSONPath; message: string }[] {
  const misspelt = (what: string, path: JSONPath, name: string, known: readonly string[]) => {
    const guess = nearest(name, known);
    const advice = guess ? `did you mean "${guess}"?` : "see docs/settings.md";
    return { path: [...path, name], message: `unknown ${what} "${name}"; ${advice}` };
  };
  const issues = settingsSchema.safeParse(values, { error: english().localeError }).error?.issues ?? [];
  const wrong = issues.flatMap((issue) => {
    const path = issue.path as JSONPath;
    if (issue.code !== "unrecognized_keys")
      return { path, message: `${path.length > 0 ? `"${path.join(".")}": ` : ""}${issue.message}` };
    const known = Object.keys((path.length === 0 ? settingsSchema : targetSchema).shape);
    return issue.keys.map((key) => misspelt("key", path, key, known));
  });
  const { severity, releases } = Object(values) as { severity?: unknown; releases?: unknown };
  const unknownReleases = (Array.isArray(releases) ? releases : []).flatMap((name: unknown, index) =>
    typeof name === "string" && !releaseNamed(name) ? { path: ["releases", index], message: unknownRelease(name) } : [],
  );
  const named = severity && typeof severity === "object" && !Array.isArray(severity) ? Object.keys(severity) : [];
  const unknownCodes = named.filter((code) => !codes.includes(code));
  return [
    ...wrong,
    ...unknownReleases,
    ...unknownCodes.map((code) => misspelt("finding code", ["severity"], code, codes)),
  ];
}

function remove(value: unknown, [key, ...rest]: JSONPath): void {
  if (key === undefined || typeof value !== "object" || value === null) return;
  if (rest.length > 0) remove(Reflect.get(value, key), rest);
  else if (Array.isArray(value)) value.splice(Number(key), 1);
  else Reflect.deleteProperty(value, key);
}

/** A fix that sets values in the settings file, or creates it. An index of -1 appends to a list. */
export function editingSettings(
  title: string,
  file: string,
  text: string | undefined,
  values: readonly (readonly [JSONPath, unknown])[],
): Fix {
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  let edited = text?.trim() ? text : "{}\n";
  for (const [path, value] of values) edited = applyEdits(edited, modify(edited, path, value, { formattingOptions }));
  return {
    title,
    edits: [{ span: { file, start: 0, end: text?.length ?? 0 }, text: edited.replaceAll("\r\n", "\n") }],
  };
}
