// Completion works on text that does not parse, and of which the index has no use yet. So it reads aliases by text.
import { NOT_NAMESPACES } from "../model/uses";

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
