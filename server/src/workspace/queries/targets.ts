import { isOpTopic, type OpFact } from "../../core/fact";
import type { OpCallSite, Framework } from "../../core/framework";
import { covers, sameSpan, type Span } from "../../core/span";
import type { IndexedFact, Workspace } from "../workspace";
import { families, lookUpOps, membersOf, opsOfKey, uniqueOps, type OpIdentity, type OpRegistration } from "./ops";

/** What stands at a place: an op's name, or the rest of a registration. */
export interface CursorTarget {
  readonly span: Span;
  /** Only the name itself, without namespace or overload. Absent where the place is not on a written name. */
  readonly nameSpan?: Span;
  /** Several for a macro use, and for a call site that names no overload. */
  readonly ops: readonly OpIdentity[];
  /** Empty at a call site. */
  readonly facts: readonly IndexedFact[];
}

export function targetAt(workspace: Workspace, file: string, offset: number): CursorTarget | undefined {
  const facts = workspace.factsIn(file);
  const text = workspace.registry.text(file) ?? "";
  const word = qualifiedWordAt(text, offset);
  const named = facts.filter((each) => {
    const name = nameSpanOf(each);
    return name?.file === file && name.start <= word.end && word.start <= name.end;
  });
  const nameSpan = named[0] && nameSpanOf(named[0]);
  if (nameSpan) return { span: { file, ...word }, nameSpan, ops: opsOfFacts(workspace, named), facts: named };
  return callSiteAt(workspace, file, text, offset) ?? registrationAt(workspace, facts, file, offset);
}

/** Where the name is written, the rest of a registration is for the language's own server to navigate from. */
export function nameAt(workspace: Workspace, file: string, offset: number): CursorTarget | undefined {
  const target = targetAt(workspace, file, offset);
  if (!target || target.ops.length === 0) return undefined;
  return target.nameSpan || target.facts.some((each) => !nameSpanOf(each)) ? target : undefined;
}

/** Goes by the file alone, so it holds while the op's definition has yet to be read. */
export function mayNameOp(workspace: Workspace, file: string, offset: number): boolean {
  const text = workspace.registry.text(file) ?? "";
  const sites = families(workspace).flatMap((family) => callSitesIn(workspace, family, file, text));
  return sites.some(({ span }) => covers(span, file, offset)) || nameAt(workspace, file, offset) !== undefined;
}

export function registrationsIn(workspace: Workspace, file: string): OpRegistration[] {
  return workspace
    .factsIn(file)
    .flatMap(({ topic, fact }) => (isOpTopic(topic) ? [{ topic, fact: fact as OpFact }] : []));
}

export function callSitesIn(workspace: Workspace, family: Framework, file: string, text: string): OpCallSite[] {
  return membersOf(workspace, family).flatMap(({ callSites }) =>
    callSites?.words.some((word) => text.includes(word)) ? callSites.find(file, text) : [],
  );
}

function callSiteAt(workspace: Workspace, file: string, text: string, offset: number): CursorTarget | undefined {
  for (const family of families(workspace)) {
    const site = callSitesIn(workspace, family, file, text).find(({ span }) => covers(span, file, offset));
    const ops = site ? lookUpOps(workspace, site.name, [family]) : [];
    if (site && ops.length > 0) return { span: site.span, nameSpan: site.nameSpan, ops, facts: [] };
  }
  return undefined;
}

function registrationAt(
  workspace: Workspace,
  all: readonly IndexedFact[],
  file: string,
  offset: number,
): CursorTarget | undefined {
  const around = all.filter(
    ({ topic, fact }) => (isOpTopic(topic) || "describe" in topic) && covers(fact.span, file, offset),
  );
  const [span] = around.map(({ fact }) => fact.span).sort((a, b) => a.end - a.start - (b.end - b.start));
  if (!span) return undefined;
  const facts = around.filter(({ fact }) => sameSpan(fact.span, span));
  return { span, ops: opsOfFacts(workspace, facts), facts };
}

function opsOfFacts(workspace: Workspace, facts: readonly IndexedFact[]): OpIdentity[] {
  return uniqueOps(facts.flatMap(({ topic, key }) => (isOpTopic(topic) ? opsOfKey(workspace, topic, key) : [])));
}

function nameSpanOf({ topic, fact }: IndexedFact): Span | undefined {
  return isOpTopic(topic) ? (fact as OpFact).nameSpan : undefined;
}

/** All of `demo::scale.out`, from any part of it. */
function qualifiedWordAt(text: string, offset: number): { start: number; end: number } {
  let [start, end] = [offset, offset];
  while (/[\w:.]/.test(text[start - 1] ?? "")) start--;
  while (/[\w:.]/.test(text[end] ?? "")) end++;
  return { start, end };
}
