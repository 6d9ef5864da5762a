import type { CancellationToken, CodeLens, CodeLensParams, InlayHint, InlayHintParams } from "vscode-languageserver";
import { definitionsIn, macroUsesIn } from "../../workspace/queries/annotations";
import { lookUpOps, summaryOf, type OpIdentity } from "../../workspace/queries/ops";
import type { Workspace } from "../../workspace/workspace";
import { documentOf } from "../document";
import type { ClientCommand, OpReference } from "../protocol";
import type { Session } from "../session";
import { SERVER_COMMANDS } from "./commands";

/** In a file with more definitions, only the lenses in view get their titles: `native_functions.yaml` has thousands. */
const MOST_EAGER_LENSES = 100;
const MOST_LENSES_ON_A_LINE = 4;

interface LensData extends Required<OpReference> {
  /** Other ops are defined at the same place, so the lens has to say which it is about. */
  readonly named: boolean;
}

export async function codeLenses(
  session: Session,
  params: CodeLensParams,
  token: CancellationToken,
): Promise<CodeLens[]> {
  const document = await documentOf(session, params.textDocument, token);
  if (!document?.folder.settings.codeLens) return [];
  const { workspace } = document.folder;
  const { positions } = document.folder.converter();
  const definitions = definitionsIn(workspace, document.file);
  return definitions.flatMap(({ span, ops }) => {
    const start = positions.position(span.file, span.start);
    return ops.slice(0, MOST_LENSES_ON_A_LINE).map((op) => {
      const data: LensData = { uri: params.textDocument.uri, op: op.name, named: ops.length > 1 };
      const command = definitions.length > MOST_EAGER_LENSES ? undefined : lensCommand(session, workspace, op, data);
      return { range: { start, end: start }, data, command };
    });
  });
}

export async function resolveCodeLens(session: Session, lens: CodeLens, token: CancellationToken): Promise<CodeLens> {
  const data = lens.data as LensData;
  const workspace = (await documentOf(session, data, token))?.folder.workspace;
  const op = workspace && lookUpOps(workspace, data.op).find((each) => each.name === data.op);
  return op ? { ...lens, command: lensCommand(session, workspace, op, data) } : lens;
}

export async function inlayHints(
  session: Session,
  params: InlayHintParams,
  token: CancellationToken,
): Promise<InlayHint[]> {
  const document = await documentOf(session, params.textDocument, token);
  if (!document?.folder.settings.inlayHints) return [];
  const { workspace } = document.folder;
  const { positions } = document.folder.converter();
  const text = workspace.registry.text(document.file) ?? "";
  return macroUsesIn(workspace, document.spanOf(params.range)).map(({ span, summary, details }) => ({
    position: positions.position(span.file, span.end + (text[span.end] === ";" ? 1 : 0)),
    label: summary,
    tooltip: details.join("\n"),
    paddingLeft: true,
  }));
}

function lensCommand(session: Session, workspace: Workspace, op: OpIdentity, { uri, named }: LensData) {
  // VS Code would draw `$(name)` as an icon.
  const title = `${named ? `${op.name}: ` : ""}${summaryOf(workspace, op) || "no kernels"}`.replaceAll("$(", "$ (");
  const command = session.hasClientCommands
    ? ("oplens.showDispatchTable" satisfies ClientCommand)
    : SERVER_COMMANDS.showTable;
  return { title, command, arguments: [{ uri, op: op.name } satisfies OpReference] };
}
