// Tells a finding again after its lines or its file have moved: by what it says and by the code that it marks, not by where.
import { groupBy } from "./collections";
import type { Finding } from "./finding";
import type { Span } from "./span";

export interface FindingIdentity extends Pick<Finding, "code" | "op" | "message" | "severity"> {
  readonly file: string;
  /** The marked code, and the other party's in a conflict. Sorted, since a renamed file may swap the two. */
  readonly marked: readonly string[];
}

export function identityOf(finding: Finding, textOf: (file: string) => string | undefined): FindingIdentity {
  const { code, op, message, severity, span, twin } = finding;
  const codeAt = ({ file, start, end }: Span) => (textOf(file) ?? "").slice(start, end).replace(/\s+/g, "");
  return { code, op, message, severity, file: span.file, marked: [span, ...(twin ? [twin] : [])].map(codeAt).sort() };
}

/**
 * From the surest likeness to the weakest. Either the message or the code may change, as when a suggestion is added or a
 * kernel is renamed. A message that names no op may fit two unrelated faults, so it is not enough by itself.
 */
const LIKENESSES: readonly ((identity: FindingIdentity) => unknown)[] = [
  ({ file, marked, message }) => [file, marked, message],
  ({ marked, message }) => [marked, message],
  ({ op, file, message }) => op && [file, message],
  ({ op, message }) => op && [message],
  ({ marked }) => [marked],
];

/** Those of `now` that have no match among `earlier`. Each earlier one excuses one, and a mere hint excuses only a hint. */
export function withoutEarlier<T extends FindingIdentity>(now: readonly T[], earlier: readonly FindingIdentity[]): T[] {
  const unmatched = new Set(earlier);
  return LIKENESSES.reduce(
    (left, likenessOf) => {
      const keyOf = (each: FindingIdentity) => JSON.stringify([each.code, each.op, likenessOf(each)]);
      const candidates = groupBy([...unmatched].filter(likenessOf), keyOf);
      return left.filter((each) => {
        const alike = candidates.get(keyOf(each)) ?? [];
        const at = alike.findIndex(({ severity }) => severity !== "hint" || each.severity === "hint");
        return !(at >= 0 && alike.splice(at, 1).every((match) => unmatched.delete(match)));
      });
    },
    [...now],
  );
}
