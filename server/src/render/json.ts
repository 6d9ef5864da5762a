import type { Unread } from "../core/fact";
import type { Finding, ReadingSummary } from "../core/finding";
import type { Positions } from "./positions";

/** Every JSON document that the command prints, but for SARIF, carries the version of its format. */
export function versionedJson(fields: object): string {
  return `${JSON.stringify({ version: 1, ...fields }, undefined, 2)}\n`;
}

export function findingsAsJson(
  findings: readonly Finding[],
  unread: readonly Unread[],
  summary: ReadingSummary,
  positions: Positions,
): string {
  return versionedJson({
    findings: findings.map(({ code, severity, op, message, span, related, releases }) => {
      const end = positions.place(span.file, span.end);
      return {
        code,
        severity,
        op: op ?? null,
        message,
        releases,
        ...positions.place(span.file, span.start),
        endLine: end.line,
        endColumn: end.column,
        related: related.map((other) => ({
          ...positions.place(other.span.file, other.span.start),
          message: other.message,
        })),
      };
    }),
    unread: unread.map(({ span, reason, count = 1 }) => ({ ...positions.place(span.file, span.start), reason, count })),
    summary: { ...summary, skipped: summary.skipped.map((folder) => positions.path(folder)) },
  });
}
