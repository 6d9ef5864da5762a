import { isOpTopic, type OpFact, type OpUse } from "../../core/fact";
import type { Framework } from "../../core/framework";
import { covers, encloses, sameSpan, type Span } from "../../core/span";
import type { IndexedFact, Workspace } from "../workspace";
import { families, lookUpOps, opsOfKey, uniqueOps, type OpIdentity, type OpRegistration } from "./ops";

/** What stands at a place: an op's name, or the rest of a registration. */
export interface CursorTarget {
  readonly span: Span;
  /** Only the name itself, without namespace or overload. Absent where the place is not on a written name. */
  readonly nameSpan?: Span;
  /** Several for a macro use, and for a use that names no overload. */
  readonly ops: readonly OpIdentity[];
  /** Empty at a use. */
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
  return targetOfUse(workspace, file, offset) ?? registrationAt(workspace, facts, file, offset);
}

/** Where the name is written, the rest of a registration is for the language's own server to navigate from. */
export function nameAt(workspace: Workspace, file: string, offset: number): CursorTarget | undefined {
  const target = targetAt(workspace, file, offset);
  if (!target || target.ops.length === 0) return undefined;
  return target.nameSpan || target.facts.some((each) => !nameSpanOf(each)) ? target : undefined;
}

/** Goes by the file alone, so it holds while the op's definition has yet to be read. */
export function mayNameOp(workspace: Workspace, file: string, offset: number): boolean {
  return useAt(workspace, file, offset)?.[0].nameSpan !== undefined || nameAt(workspace, file, offset) !== undefined;
}

export function registrationsIn(workspace: Workspace, file: string): OpRegistration[] {
  return workspace
    .factsIn(file)
    .flatMap(({ topic, fact }) => (isOpTopic(topic) ? [{ topic, fact: fact as OpFact }] : []));
}

/** The use that covers the place, with its framework. */
export function useAt(workspace: Workspace, file: string, offset: number): [OpUse, Framework] | undefined {
  const around = workspace.factsIn(file).filter(({ fact }) => covers(fact.span, file, offset));
  for (const family of families(workspace)) {
    const use = around.findLast(({ topic }) => topic === family.uses?.topic);
    if (use) return [use.fact as OpUse, family];
  }
  return undefined;
}

function targetOfUse(workspace: Workspace, file: string, offset: number): CursorTarget | undefined {
  const [use, family] = useAt(workspace, file, offset) ?? [];
  const ops = use && family ? lookUpOps(workspace, use.name, [family]) : [];
  if (!use || ops.length === 0) return undefined;
  const nameSpan = use.nameSpan && encloses(use.span, use.nameSpan) ? use.nameSpan : undefined;
  return { span: use.span, nameSpan, ops, facts: [] };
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
