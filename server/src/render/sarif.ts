import { createHash } from "node:crypto";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Location, Log, Message, Notification, ReportingDescriptor, Result, Run } from "sarif";
import { unique } from "../core/collections";
import type { Unread } from "../core/fact";
import type { Finding } from "../core/finding";
import { identityOf } from "../core/finding-identity";
import type { RuleDescription } from "../core/rule";
import type { Span } from "../core/span";
import type { Positions } from "./positions";

interface Tool {
  readonly version: string;
  readonly rules: ReadonlyMap<string, RuleDescription>;
  /** The text of the page that explains the codes. */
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
  const rules = codes.map((code) => ruleOf(code, tool));
  const fingerprintOf = fingerprinter(positions);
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
    partialFingerprints: { "registration/v1": fingerprintOf(finding) },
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
    originalUriBaseIds: { [ROOT]: { description: message("The folder in which OpLens was run.") } },
    columnKind: "utf16CodeUnits",
    results,
  };
  const $schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
  const log: Log = { $schema, version: "2.1.0", runs: [run] };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}

/** The help is the code's section of the findings page. Its links lead to other pages of the package, so only their text stays. */
function ruleOf(code: string, { rules, findingsPage }: Tool): ReportingDescriptor {
  const { summary = code, severity = "warning" } = rules.get(code) ?? {};
  const section = findingsPage.split(/^(?=##+ )/m).find((each) => each.split(/\s/, 2)[1] === code);
  const markdown = (section?.replace(/^.*/, "").trim() ?? summary).replace(/\[([^[\]]+)\]\((?!https:)[^()]+\)/g, "$1");
  const text = markdown.replaceAll("**", "").replace(/(?<=\S)\r?\n(?=[^\s|-])/g, " ");
  return {
    id: code,
    name: code.replace(/(?:^|[/-])(\w)/g, (_, letter: string) => letter.toUpperCase()),
    shortDescription: message(summary),
    fullDescription: message(summary),
    help: { ...message(text), markdown: markdown.replace(/[{}]/g, "$&$&") },
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

/** A hash of the rule, the op and the marked code, which a move leaves as it is. Equal ones are numbered. */
function fingerprinter(positions: Positions): (finding: Finding) => string {
  const seen = new Map<string, number>();
  return (finding) => {
    const { code, op, marked } = identityOf(finding, (file) => positions.text(file));
    const hash = createHash("sha256")
      .update(JSON.stringify([code, op, marked]))
      .digest("hex")
      .slice(0, 32);
    const occurrence = (seen.get(hash) ?? 0) + 1;
    seen.set(hash, occurrence);
    return `${hash}:${occurrence}`;
  };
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
