import { ensure, groupBy, unique, uniqueBy } from "../../core/collections";
import type { OpFact, OpTopic, OpUse } from "../../core/fact";
import { compareSpans, encloses, spanKey, type Span } from "../../core/span";
import type { Workspace } from "../workspace";
import { homeOf, listOps, lookUpOps, registrationsOf, type OpIdentity } from "./ops";

/** Where the ops are defined, or implemented: each registration, or the macro use that makes it. */
export function placesOf(workspace: Workspace, ops: readonly OpIdentity[], role: OpTopic["role"]): Span[] {
  const registrations = ops.flatMap((op) => registrationsOf(workspace, op));
  return inOrder(registrations.filter(({ topic }) => topic.role === role).map(({ fact }) => focusOf(fact)));
}

export function referencesOf(workspace: Workspace, ops: readonly OpIdentity[], withDefinitions: boolean): Span[] {
  const registrations = ops
    .flatMap((op) => registrationsOf(workspace, op))
    .filter(({ topic }) => withDefinitions || topic.role !== "definition");
  return inOrder([...registrations.map(({ fact }) => focusOf(fact)), ...usesOf(workspace, ops).map(focusOf)]);
}

export function usesOf(workspace: Workspace, ops: readonly OpIdentity[]): OpUse[] {
  return [...groupBy(ops, (op) => op.family)].flatMap(([family, own]) => {
    const { uses } = family;
    if (!uses) return [];
    const names = new Set(own.map((op) => op.name));
    const verdicts = new Map<string, boolean>();
    const means = ({ name }: OpUse) =>
      ensure(verdicts, name, () => lookUpOps(workspace, name, [family]).some((op) => names.has(op.name)));
    const keys = unique(own.map((op) => uses.keyOf(op.name)));
    return keys.flatMap((key) => workspace.registry.getAnywhere(uses.topic, key).filter(means));
  });
}

/** The ops whose name has the query's letters in order. Those that hold it whole come first, the shortest leading. */
export function searchOps(workspace: Workspace, query: string, limit: number): { op: OpIdentity; span: Span }[] {
  const wanted = query.toLowerCase().replace(/\s/g, "");
  const isWhole = (op: OpIdentity) => Number(op.name.toLowerCase().includes(wanted));
  return listOps(workspace)
    .filter((op) => hasInOrder(op.name.toLowerCase(), wanted))
    .sort((a, b) => isWhole(b) - isWhole(a) || a.name.length - b.name.length)
    .slice(0, limit)
    .flatMap((op) => {
      const home = homeOf(registrationsOf(workspace, op));
      return home ? [{ op, span: focusOf(home) }] : [];
    });
}

/** The op's name where the registration itself spells it, and not a macro's body or a constant elsewhere. */
export function focusOf({ span, nameSpan }: OpFact | OpUse): Span {
  return nameSpan && encloses(span, nameSpan) ? nameSpan : span;
}

function hasInOrder(name: string, letters: string): boolean {
  let from = 0;
  return [...letters].every((letter) => (from = name.indexOf(letter, from) + 1) > 0);
}

function inOrder(spans: readonly Span[]): Span[] {
  return uniqueBy(spans, spanKey).sort(compareSpans);
}
