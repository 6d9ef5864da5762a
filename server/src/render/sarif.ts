import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Location, Log, Message, Notification, ReportingDescriptor, Result, Run } from "sarif";
import { unique } from "../core/collections";
import type { Unread } from "../core/fact";
import type { Finding } from "../core/finding";
import type { RuleDescription } from "../core/rule";
import type { Span } from "../core/span";
import { codeLink } from "./code-link";
import type { Positions } from "./positions";

interface Tool {
  readonly version: string;
  readonly rules: ReadonlyMap<string, RuleDescription>;
  readonly findingsPage: string;
}

const LEVELS = { error: "error", warning: "warning", info: "note", hint: "note" } as const;
const ROOT = "%SRCROOT%";

export function findingsAsSarif(
  findings: readonly Finding[],
  unread: readonly Unread[],
  positions: Positions,
  tool: Tool,
): string {
  const codes = unique(findings.map((finding) => finding.code)).sort();
  const rules = codes.map((code): ReportingDescriptor => ({
    id: code,
    shortDescription: message(tool.rules.get(code)?.summary ?? code),
    helpUri: codeLink(tool.findingsPage, code),
  }));
  const results = findings.map((finding): Result => ({
    ruleId: finding.code,
    ruleIndex: codes.indexOf(finding.code),
    level: LEVELS[finding.severity],
    message: message(finding.message),
    locations: [location(finding.span, positions)],
    relatedLocations: finding.related.map((other, id) => ({
      id,
      ...location(other.span, positions),
      message: message(other.message),
    })),
    properties: { severity: finding.severity, op: finding.op },
  }));
  const notifications = unread.map(({ span, reason }): Notification => ({
    level: "note",
    message: message(`Unread: ${reason}`),
    locations: [location(span, positions)],
  }));
  const run: Run = {
    tool: { driver: { name: "OpLens", version: tool.version, rules } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
    originalUriBaseIds: { [ROOT]: { uri: pathToFileURL(path.join(positions.root, "/")).href } },
    columnKind: "utf16CodeUnits",
    results,
  };
  const $schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
  const log: Log = { $schema, version: "2.1.0", runs: [run] };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}

/** Even in SARIF's plain text, braces mark an argument and `[text](target)` a link. */
function message(text: string): Message & { text: string } {
  return { text: text.replace(/[{}]/g, "$&$&").replace(/\[([^[\]]*)\]\(/g, "\\[$1\\](") };
}

function location(span: Span, positions: Positions): Location {
  const start = positions.place(span.file, span.start);
  const end = positions.place(span.file, span.end);
  // A file on another drive has no relative path.
  const artifactLocation = path.isAbsolute(start.file)
    ? { uri: pathToFileURL(start.file).href }
    : { uri: start.file.split("/").map(encodeURIComponent).join("/"), uriBaseId: ROOT };
  const region = { startLine: start.line, startColumn: start.column, endLine: end.line, endColumn: end.column };
  return { physicalLocation: { artifactLocation, region } };
}
