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
import { UserError } from "../../core/errors";
import { nearest } from "../../core/nearest";
import { decode } from "../../core/decode";
import type { FileSystem } from "../files/file-system";
import { settingsSchema, type SettingsFile } from "./settings-schema";

export const SETTINGS_FILE = "oplens.json";

/** Comments and trailing commas are allowed, as in the editor's own settings. `codes` are the known finding codes. */
export function readSettingsFile(fileSystem: FileSystem, file: string, codes: readonly string[]): SettingsFile {
  const text = decode(fileSystem.read(file));
  const problem = (offset: number, message: string) =>
    new UserError(`${file}:${text.slice(0, offset).split("\n").length}: ${message}`);

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw problem(errors[0].offset, `this is not valid JSON (${printParseErrorCode(errors[0].error)})`);
  if (!tree) return {};

  const offsetOf = (path: JSONPath) => findNodeAtLocation(tree, path)?.offset ?? 0;
  const misspelt = (what: string, path: JSONPath, name: string, known: readonly string[]) => {
    const guess = nearest(name, known);
    const advice = guess ? `did you mean "${guess}"?` : "see docs/settings.md";
    return problem(offsetOf([...path, name]), `unknown ${what} "${name}"; ${advice}`);
  };
  const result = settingsSchema.safeParse(getNodeValue(tree), { error: english().localeError });
  const [issue] = result.error?.issues ?? [];
  if (issue?.code === "unrecognized_keys")
    throw misspelt("key", [], issue.keys[0] ?? "", Object.keys(settingsSchema.shape));
  if (!result.data) {
    const path = (issue?.path ?? []) as JSONPath;
    throw problem(offsetOf(path), `${path.length > 0 ? `"${path.join(".")}": ` : ""}${issue?.message}`);
  }
  const unknownCode = Object.keys(result.data.severity ?? {}).find((code) => !codes.includes(code));
  if (unknownCode !== undefined) throw misspelt("finding code", ["severity"], unknownCode, codes);
  return result.data;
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
