// The list that an entry of a build file stands in: whether a variable adds to it, and how to add a file.
import { indentationAt, insertAt, lineStart, type Fix } from "../../core/edit";
import { baseName } from "../files/paths";
import type { BuildEntry, BuildFile } from "./build-file";

const TAKES_SOURCES = /\b(?:\w*add_(?:library|module|executable)|target_sources)\s*\(\s*\S+([^()]*)\)/gi;
const GROWS_BY_VARIABLE = /(?:source|src|file)\w*\s*(?:\+=|\+|\.(?:append|extend)\()\s*[a-z_]\w*(?![\w"'])/i;

/** Whether a variable whose value is not written out may add sources. */
export function takesVariable({ path, text }: BuildFile, entry: BuildEntry): boolean {
  const { start, end } = listAround(text, entry);
  const list = text.slice(start + 1, end);
  if (baseName(path) === "CMakeLists.txt") {
    const lists = [list.replace(/^\s*\S+/, ""), ...Array.from(text.matchAll(TAKES_SOURCES), ([, items = ""]) => items)];
    const isSet = (name = "") => new RegExp(String.raw`\b(set\s*\(|APPEND|GLOB\w*)\s*${name}\b`, "i").test(text);
    return lists.some((items) => [...items.matchAll(/\$\{(\w+)\}(?![\w/.$])/g)].some(([, name]) => !isSet(name)));
  }
  // A call on a literal, as in `+ if_cuda([…])`, is no variable.
  const isJoined =
    /^\s*\+\s*[a-z_](?!\w*\(\s*[[{])/i.test(text.slice(end + 1)) ||
    /[\w)]\s*\+\s*$/.test(text.slice(Math.max(0, start - 80), start));
  const hasVariableItem = text[start] === "[" && /(^|,)\s*(\*|[a-z_][\w.]*\s*(,|$))/i.test(list);
  return isJoined || hasVariableItem || GROWS_BY_VARIABLE.test(text);
}

/** Only where one list of a `CMakeLists.txt` or `setup.py` has all the neighbours. A Bazel rule would need its `deps` too. */
export function addingToList({ path, text }: BuildFile, neighbours: readonly BuildEntry[], source: string): Fix[] {
  const ending = source.slice(source.lastIndexOf("."));
  const model = neighbours.findLast((entry) => entry.path.endsWith(ending));
  if (!model || new Set(neighbours.map((entry) => listAround(text, entry).start)).size > 1) return [];
  const quote = /["']/.exec(text.charAt(model.span.end))?.[0] ?? "";
  const [start, end] = [model.span.start - quote.length, model.span.end + quote.length];
  const isPython = baseName(path) === "setup.py";
  const isItem = isPython
    ? text[listAround(text, model).start] === "[" &&
      /[[,]\s*$/.test(text.slice(0, start)) &&
      /^\s*[,\]]/.test(text.slice(end))
    : baseName(path) === "CMakeLists.txt";
  if (!isItem) return [];
  const isOwnLine = text.slice(lineStart(text, start), start).trim() === "";
  const separator = (isPython ? "," : "") + (isOwnLine ? `\n${indentationAt(text, start)}` : " ");
  const added = model.path.slice(0, -baseName(model.path).length) + baseName(source);
  const edit = insertAt(path, end, separator + quote + added + quote);
  return [{ title: `Add ${baseName(source)} to ${baseName(path)}`, edits: [edit] }];
}

/** The offsets of the square brackets around the entry or, in CMake, of the parentheses. Else those of the entry. */
function listAround(text: string, { span }: BuildEntry): { start: number; end: number } {
  const [open, close] = baseName(span.file) === "CMakeLists.txt" ? (["(", ")"] as const) : (["[", "]"] as const);
  const [start, end] = [text.lastIndexOf(open, span.start), text.indexOf(close, span.end)];
  return start > text.lastIndexOf(close, span.start) && end >= 0 ? { start, end } : span;
}
