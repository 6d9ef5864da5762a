// What differs between two registries: of two revisions, or of two releases. Each framework says what a difference means
// for one op. `workspace/changes/compare.ts` asks them all, in each configuration.
import { unread, type Fact } from "../fact";
import type { Registry } from "../registry";
import type { Span } from "../span";

export interface OpChange {
  /** `added` and `removed` are for a whole op, `schema` for its schema or OpDef, `kernel` for one key or device. */
  readonly kind: "added" | "removed" | "schema" | "kernel";
  readonly key?: string;
  /** A call that worked may now fail. */
  readonly breaking: boolean;
  /** Null where that side has nothing. */
  readonly before: string | null;
  readonly after: string | null;
  /** What happened, without the op's name, and what follows from it: `CUDA kernel f lost. Calls on CUDA now raise.` */
  readonly summary: string;
  /** Something that could not be read may undo it. Such a change is never `breaking`. */
  readonly isUncertain?: boolean;
  /** The registration nearest to it on the later side, if one is left. */
  readonly span?: Span;
}

export interface Change extends OpChange {
  readonly framework: string;
  readonly op: string;
  /** The configurations in which it holds, where not all. */
  readonly configurations?: readonly string[];
}

/** A file whose change may be a change of registrations that no `Change` shows. */
export interface UncomparedFile {
  readonly file: string;
  readonly reason: string;
}

export interface Diff {
  /** Between what, as in `since main`. */
  readonly range: string;
  readonly changes: readonly Change[];
  readonly uncompared: readonly UncomparedFile[];
}

export interface Sides<T> {
  readonly before: T;
  readonly after: T;
}

export interface Comparison {
  /** The ops that the files define or register for. */
  readonly ops: (registry: Registry) => readonly string[];
  /** Gives the changes of any op. Each registry has one configuration. */
  between(registries: Sides<Registry>): (op: string) => readonly OpChange[];
  /** The backends that the files bring, and that must so keep up with a release's new ops. */
  readonly backendsBrought?: (registry: Registry) => readonly string[];
}

export function mapSides<T, U>({ before, after }: Sides<T>, map: (side: T) => U): Sides<U> {
  return { before: map(before), after: map(after) };
}

/** `lost`, `gained` or `replaced`, as in `CPU kernel slow replaced by fast.` */
export function replacement(what: string, { before, after }: Sides<string | null>): string {
  if (before === null) return `${what} ${after} gained.`;
  return after === null ? `${what} ${before} lost.` : `${what} ${before} replaced by ${after}.`;
}

export function uncertain(change: OpChange, why: string): OpChange {
  return { ...change, breaking: false, isUncertain: true, summary: `${change.summary} ${why}` };
}

/**
 * Weighs a change by what is unread under these keys of `unread`. Only a gap that grew or shrank counts: one that both sides
 * have did not swallow what one of them shows.
 */
export function unlessUnread(change: OpChange, gapKeys: readonly string[], registries: Sides<Registry>): OpChange {
  const { before, after } = mapSides(registries, (registry) =>
    gapKeys
      .flatMap((key) => registry.get(unread, key))
      .filter(({ scope, key }) => scope.role === "main" && (!key || !change.key || key === change.key))
      .reduce((sum, { count = 1 }) => sum + count, 0),
  );
  if (after > before && (change.after === null || change.breaking))
    return uncertain(change, "It may be among the registrations that can no longer be read.");
  return before > after && change.before === null
    ? uncertain(change, "It may have been among the registrations that could not be read.")
    : change;
}

/** Names the macro that now keeps off what seems lost. `candidates` are the later side's facts, from `getAnywhere`. */
export function unlessOff(change: OpChange, candidates: readonly Fact[]): OpChange {
  const off = change.after === null ? candidates.find(({ scope }) => scope.off !== undefined) : undefined;
  if (!off) return change;
  return { ...change, summary: `${change.summary} It is there if ${off.scope.off} is set.`, span: off.span };
}

/** No user calls what only tests and examples register. `facts` are all that the files have for the op, on both sides. */
export function unlessInTests(change: OpChange, facts: readonly Fact[]): OpChange {
  if (facts.length === 0 || facts.some(({ scope }) => scope.role === "main" || scope.role === "catalog")) return change;
  return { ...change, breaking: false, summary: `${change.summary} Only tests or examples have it.` };
}
