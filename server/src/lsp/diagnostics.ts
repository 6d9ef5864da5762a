import { DiagnosticSeverity, type Connection, type Diagnostic } from "vscode-languageserver";
import { ensure, groupBy, uniqueBy } from "../core/collections";
import type { Finding } from "../core/finding";
import { sameSpan, type Span } from "../core/span";
import { sentencesOf } from "../core/text/wording";
import { codeLink, FINDINGS_PAGE } from "../render/code-link";
import { packagedFile } from "../workspace/files/paths";
import type { Converter } from "./convert";

export const SOURCE = "OpLens";

const PAGE = packagedFile(FINDINGS_PAGE);
const SEVERITY = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

/** A finding at one of its places. */
export interface Underline {
  readonly finding: Finding;
  readonly span: Span;
}

/** A conflict is underlined at both places, unless the second place already has an equal finding. */
export function underlines(findings: readonly Finding[]): Underline[] {
  const byStart = groupBy(findings, ({ span }) => span.start);
  const standsAt = (place: Span, { code, message }: Finding) =>
    byStart
      .get(place.start)
      ?.some((other) => sameSpan(other.span, place) && other.code === code && other.message === message);
  const all: Underline[] = [];
  for (const finding of findings) {
    all.push({ finding, span: finding.span });
    if (finding.twin && !standsAt(finding.twin, finding)) all.push({ finding, span: finding.twin });
  }
  return all;
}

export function diagnosticOf({ finding, span }: Underline, convert: Converter): Diagnostic {
  const related = finding.related.map((other) =>
    span !== finding.span && sameSpan(other.span, span)
      ? { span: finding.span, message: "The other registration." }
      : other,
  );
  return {
    range: convert.positions.range(span),
    severity: SEVERITY[finding.severity],
    code: finding.code,
    codeDescription: { href: codeLink(PAGE, finding.code) },
    source: SOURCE,
    message: sentencesOf(finding.message).join("\n"),
    relatedInformation: related.map((other) => ({ location: convert.location(other.span), message: other.message })),
  };
}

interface Shown {
  readonly underlines: readonly Underline[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Sends only the files whose diagnostics changed. Folders may overlap, so one file can get some from several. */
export class Publisher {
  private readonly byFolder = new Map<object, Map<string, Shown>>();
  private readonly sent = new Map<string, { uri: string; json: string }>();

  constructor(
    private readonly connection: Connection,
    private readonly uriOf: (file: string) => string,
  ) {}

  /** `edited` are the files whose lines may have moved under a finding that is still the same. */
  update(folder: object, findings: readonly Finding[], edited: ReadonlySet<string>, convert: Converter): void {
    const shown = ensure(this.byFolder, folder, () => new Map());
    const byFile = groupBy(underlines(findings), ({ span }) => span.file);
    const isCurrent = ({ finding }: Underline, before?: Underline) =>
      finding === before?.finding &&
      !edited.has(finding.span.file) &&
      !finding.related.some(({ span }) => edited.has(span.file));
    for (const file of new Set([...shown.keys(), ...byFile.keys()])) {
      const [before, now] = [shown.get(file)?.underlines ?? [], byFile.get(file) ?? []];
      if (before.length === now.length && now.every((each, index) => isCurrent(each, before[index]))) continue;
      if (now.length === 0) shown.delete(file);
      else shown.set(file, { underlines: now, diagnostics: now.map((each) => diagnosticOf(each, convert)) });
      this.send(file);
    }
  }

  remove(folder: object): void {
    const files = this.byFolder.get(folder)?.keys() ?? [];
    this.byFolder.delete(folder);
    for (const file of files) this.send(file);
  }

  private send(file: string): void {
    const all = [...this.byFolder.values()].flatMap((shown) => shown.get(file)?.diagnostics ?? []);
    const diagnostics = uniqueBy(all, (diagnostic) => JSON.stringify(diagnostic));
    const [uri, json, before] = [this.uriOf(file), JSON.stringify(diagnostics), this.sent.get(file)];
    if (json === (before?.json ?? "[]")) return;
    if (before && before.uri !== uri) void this.connection.sendDiagnostics({ uri: before.uri, diagnostics: [] });
    void this.connection.sendDiagnostics({ uri, diagnostics });
    if (diagnostics.length > 0) this.sent.set(file, { uri, json });
    else this.sent.delete(file);
  }
}
