import { MarkupKind, type CancellationToken, type Hover, type HoverParams } from "vscode-languageserver";
import { muted } from "../../core/report";
import { reportAsMarkdown } from "../../render/report-markdown";
import { reportsAsText } from "../../render/report-text";
import { hoverAt } from "../../workspace/queries/hover";
import { withNotes } from "../../workspace/queries/reports";
import { documentOf } from "../document";
import type { Session } from "../session";

const INCOMPLETE = [muted("OpLens is still indexing, so this may be incomplete.")];

export async function hover(session: Session, params: HoverParams, token: CancellationToken): Promise<Hover | null> {
  const document = await documentOf(session, params.textDocument, token);
  if (!document) return null;
  const { folder, file } = document;
  const found = hoverAt(folder.workspace, file, document.offsetOf(params.position));
  if (!found) return null;
  const report = withNotes(found.report, folder.isFirstIndex ? [INCOMPLETE] : []);
  const convert = folder.converter();
  const formats = session.capabilities.textDocument?.hover?.contentFormat;
  const contents =
    !formats || formats.includes(MarkupKind.Markdown)
      ? {
          kind: MarkupKind.Markdown,
          value: reportAsMarkdown(report, { linkTo: convert.link, forVsCode: session.hasClientCommands }),
        }
      : { kind: MarkupKind.PlainText, value: reportsAsText([report], convert.positions) };
  return { contents, range: convert.positions.range(found.span) };
}
