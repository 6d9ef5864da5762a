import type { OpCallSite, CallSiteFinder } from "../../../core/framework";
import { languageOf, mask } from "../../../syntax/half-typed";

/** `torch.ops.demo.scale.out` and its aliases in Python, and `findSchemaOrThrow("demo::scale", "out")` in C++. */
export const callSites: CallSiteFinder = {
  words: [".ops", "from torch import", "findSchemaOrThrow"],
  find(file, text) {
    const language = languageOf(file);
    return language === "python" ? pythonSites(file, text) : language === "cpp" ? cppSites(file, text) : [];
  },
};

/** The attributes of `torch.ops`, of a namespace and of an op's packet that are no namespace, op or overload. */
const NOT_NAMESPACES = /^(load_library|loaded_libraries|import_module|higher_order|__\w+__)$/;
const NOT_OPS = /^(_dir|__(name|dict|file|class)__)$/;
const NOT_OVERLOADS = /^(overloads|op|_op|_dir|_schemas?|_overload_names|_qualified_op_name|__\w+)$/;

/** A dotted name that is not itself an attribute of something else. */
export const CHAIN = String.raw`(?<![\w.])[A-Za-z_]\w*(?:\s*\.\s*[A-Za-z_]\w*)*`;

/** What each name of a module stands for, as a path from the package `torch`. */
type Aliases = ReadonlyMap<string, readonly string[]>;

/** The names that imports and plain assignments give to `torch`, `torch.ops` and its namespaces. */
export function aliasesIn(code: string): Aliases {
  const aliases = new Map<string, readonly string[]>([["torch", []]]);
  for (const [, name = ""] of code.matchAll(/\bimport +torch +as +(\w+)/g)) aliases.set(name, []);
  for (const [, from = "", names = ""] of code.matchAll(/\bfrom +torch(\._?ops)? +import +(\([^()]*\)|.*)/g)) {
    for (const [, name = "", alias = name] of names.matchAll(/(\w+)(?:\s+as\s+(\w+))?/g)) {
      if (from === ".ops") aliases.set(alias, ["ops", name]);
      else if (name === "ops") aliases.set(alias, ["ops"]);
    }
  }
  const assignment = new RegExp(String.raw`^[ \t]*(\w+)[ \t]*(?::[ \t]*[\w.]+[ \t]*)?=[ \t]*(${CHAIN})[ \t\r]*$`, "gm");
  for (const [, name = "", chain = ""] of code.matchAll(assignment)) {
    const path = pathInOps(chain, aliases);
    if (path && path.length < 2) aliases.set(name, ["ops", ...path]);
  }
  return aliases;
}

/** The namespace, name and overload that a dotted name spells, as far as it goes. Undefined outside `torch.ops`. */
export function pathInOps(chain: string, aliases: Aliases): string[] | undefined {
  const [head = "", ...rest] = chain.split(/\s*\.\s*/);
  const root = aliases.get(head);
  if (!root) return undefined;
  const full = [...root, ...rest];
  const [ops, ...path] = full[0] === "_ops" ? full.slice(1) : full;
  return ops === "ops" && !NOT_NAMESPACES.test(path[0] ?? "") ? path : undefined;
}

function pythonSites(file: string, text: string): OpCallSite[] {
  const { code } = mask(text, "python");
  const aliases = aliasesIn(code);
  const sites: OpCallSite[] = [];
  for (const { 0: chain, index } of code.matchAll(new RegExp(CHAIN, "g"))) {
    const path = pathInOps(chain, aliases);
    const [namespace, name, overload] = path ?? [];
    if (!path || namespace === undefined) continue;
    if (name === undefined) {
      sites.push(...attributeSite(file, text, namespace, index, index + chain.length));
      continue;
    }
    const words = [...chain.matchAll(/\w+/g)].slice(1 - path.length);
    const hasOverload = overload !== undefined && !NOT_OVERLOADS.test(overload);
    const [first, last] = [words[0], words[hasOverload ? 1 : 0]];
    if (!first || !last || NOT_OPS.test(name)) continue;
    sites.push({
      name: `${namespace}::${name}${hasOverload ? `.${overload}` : ""}`,
      span: { file, start: index, end: index + last.index + last[0].length },
      nameSpan: { file, start: index + first.index, end: index + first.index + name.length },
    });
  }
  return sites;
}

/** `hasattr(torch.ops.demo, "scale")`, given where the namespace stands. */
function attributeSite(file: string, text: string, namespace: string, start: number, end: number): OpCallSite[] {
  const [, gap = "", name] = /^(\s*,\s*["'])(\w+)["']/.exec(text.slice(end, end + 300)) ?? [];
  if (name === undefined || !/\b(has|get)attr\(\s*$/.test(text.slice(Math.max(0, start - 80), start))) return [];
  const span = { file, start: end + gap.length, end: end + gap.length + name.length };
  return [{ name: `${namespace}::${name}`, span, nameSpan: span }];
}

function cppSites(file: string, text: string): OpCallSite[] {
  const found = [...text.matchAll(/\b(findSchemaOrThrow\s*\(\s*")(\w+::)(\w+)"\s*,\s*"(\w*)"/g)];
  const code = found.length > 0 ? mask(text, "cpp").code : "";
  return found.flatMap(({ 1: call = "", 2: prefix = "", 3: name = "", 4: overload, index }) => {
    if (code[index] !== text[index]) return [];
    const start = index + call.length;
    const nameSpan = { file, start: start + prefix.length, end: start + prefix.length + name.length };
    return [{ name: `${prefix}${name}.${overload || "default"}`, span: { ...nameSpan, start }, nameSpan }];
  });
}
