import { groupBy } from "../../core/collections";
import { readElsewhere, unread, type Unread } from "../../core/fact";
import type { Registry } from "../../core/registry";
import { compareSpans, spanKey } from "../../core/span";

/** All that one place left unread for one reason. */
export interface UnreadPlace extends Unread {
  readonly count: number;
}

interface KeyedUnread {
  readonly indexKey: string;
  readonly fact: Unread;
}

/** What could not be read, in the order of the files. A macro use that makes twelve kernels is one place of count 12. */
export function listUnread(registry: Registry, usesOf: (name: string, definedIn: string) => number): UnreadPlace[] {
  const all = registry
    .keys(unread)
    .filter((indexKey) => registry.get(readElsewhere, indexKey).length === 0)
    .flatMap((indexKey) =>
      registry
        .get(unread, indexKey)
        .filter(({ scope }) => !scope.isContext)
        .map((fact) => ({ indexKey, fact })),
    );
  return [...groupBy(all, ({ fact }) => spanKey(fact.span) + fact.reason).values()]
    .flatMap(merged)
    .map((place) =>
      place.countsUsesOf === undefined || place.scope.role === "test"
        ? place
        : { ...place, count: usesOf(place.countsUsesOf, place.span.file) || 1 },
    )
    .filter(({ count }) => count > 0)
    .sort((a, b) => compareSpans(a.span, b.span));
}

export function countUnread(places: readonly Pick<Unread, "count">[]): number {
  return places.reduce((sum, { count = 1 }) => sum + count, 0);
}

function merged(group: readonly KeyedUnread[]): UnreadPlace[] {
  const first = group[0]?.fact;
  if (!first) return [];
  const shared = (field: "namespace" | "op" | "key") =>
    group.every(({ fact }) => fact[field] === first[field]) ? first[field] : undefined;
  // One call may be listed as a definition and as a kernel, and a header once for each file that includes it.
  const views = groupBy(group, ({ indexKey, fact }) => `${indexKey.split(":", 1)[0]} ${fact.scope.unit}`);
  const count = Math.max(...[...views.values()].map((view) => countUnread(view.map(({ fact }) => fact))));
  return [{ ...first, namespace: shared("namespace"), op: shared("op"), key: shared("key"), count }];
}
