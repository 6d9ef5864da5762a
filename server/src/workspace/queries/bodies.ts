// Finds a C++ function's body by its name alone, for a link. A reader sees only what its file includes, and a prototype's
// body may stand in any other file.
import { groupBy, unique } from "../../core/collections";
import type { TextMatch, TextQuery } from "../../core/files";
import type { Link, Span } from "../../core/span";
import { isSource } from "../../syntax/cpp/file-names";
import type { Workspace } from "../workspace";

const DEFINITIONS: TextQuery = {
  isWanted: isSource,
  pattern: /^(?:\w[^\n;(){}=]{0,300}?[ *&>])?([\w:]+)\(([^;{}]{0,5000})\{/gm,
};

const byName = new WeakMap<readonly TextMatch[], Map<string, TextMatch[]>>();

/** The link itself unless exactly one file defines its function. Of overloads, the one with as many parameters. */
export function targetOf(workspace: Workspace, link: Link): Span {
  const { body } = link;
  if (!body) return link;
  const all = workspace.search(DEFINITIONS);
  const named = byName.get(all) ?? groupBy(all, ({ groups: [name = ""] }) => lastPart(name));
  byName.set(all, named);
  const isMeant = (name = "") => `::${name}`.endsWith(`::${body.name}`) || `::${body.name}`.endsWith(`::${name}`);
  const candidates = (named.get(lastPart(body.name)) ?? []).filter(({ groups: [name] }) => isMeant(name));
  const exact = candidates.filter(({ groups: [name] }) => name === body.name);
  const [file, another] = unique((exact.length > 0 || body.isMethod ? exact : candidates).map((each) => each.file));
  if (file === undefined || another !== undefined) return link;

  const matches = [...(workspace.registry.text(file) ?? "").matchAll(DEFINITIONS.pattern)].filter(([, name]) =>
    body.isMethod ? name === body.name : isMeant(name),
  );
  const match = matches.find(([, , list = ""]) => countOf(list) === body.parameters) ?? matches[0];
  if (!match) return link;
  const [whole, name = ""] = match;
  const start = match.index + whole.indexOf(`${name}(`);
  return { file, start, end: start + name.length };
}

function lastPart(name: string): string {
  return name.slice(name.lastIndexOf(":") + 1);
}

function countOf(list: string): number {
  return list.replace(/<[^<>]*>/g, "").split(",").length;
}
