import {
  SymbolKind,
  type CancellationToken,
  type Location,
  type ReferenceParams,
  type SymbolInformation,
  type TextDocumentPositionParams,
  type WorkspaceSymbolParams,
} from "vscode-languageserver";
import { uniqueBy } from "../../core/collections";
import type { Span } from "../../core/span";
import { placesOf, referencesOf, searchOps } from "../../workspace/queries/navigation";
import type { OpIdentity } from "../../workspace/queries/ops";
import { mayNameOp, nameAt, type CursorTarget } from "../../workspace/queries/targets";
import type { Workspace } from "../../workspace/workspace";
import { documentOf } from "../document";
import type { Folder } from "../folder";
import type { Session } from "../session";

const MOST_SYMBOLS = 500;

export function definition(session: Session, params: TextDocumentPositionParams, token: CancellationToken) {
  return navigate(session, params, token, (workspace, ops) => placesOf(workspace, ops, "definition"));
}

export function implementation(session: Session, params: TextDocumentPositionParams, token: CancellationToken) {
  return navigate(session, params, token, (workspace, ops) => placesOf(workspace, ops, "implementation"));
}

export function references(session: Session, params: ReferenceParams, token: CancellationToken) {
  return navigate(session, params, token, (workspace, ops) =>
    referencesOf(workspace, ops, params.context.includeDeclaration),
  );
}

export async function workspaceSymbols(
  session: Session,
  { query }: WorkspaceSymbolParams,
  token: CancellationToken,
): Promise<SymbolInformation[]> {
  const symbols = (await session.settledFolders(undefined, token)).flatMap((folder) => {
    const { location } = folder.converter();
    return searchOps(folder.workspace, query, MOST_SYMBOLS).map(({ op, span }) => ({
      name: op.name,
      kind: SymbolKind.Operator,
      containerName: op.family.title,
      location: location(span),
    }));
  });
  return uniqueBy(symbols, (symbol) => JSON.stringify(symbol));
}

/** The op's name under the cursor, with the whole index behind it. */
export async function nameUnderCursor(
  session: Session,
  params: TextDocumentPositionParams,
  token: CancellationToken,
): Promise<{ folder: Folder; target: CursorTarget } | undefined> {
  const document = await documentOf(session, params.textDocument, token);
  if (!document) return undefined;
  const { folder, file } = document;
  const offset = document.offsetOf(params.position);
  if (!mayNameOp(folder.workspace, file, offset)) return undefined;
  await document.wholeIndex();
  const target = nameAt(folder.workspace, file, offset);
  return target && { folder, target };
}

async function navigate(
  session: Session,
  params: TextDocumentPositionParams,
  token: CancellationToken,
  find: (workspace: Workspace, ops: readonly OpIdentity[]) => Span[],
): Promise<Location[] | null> {
  const found = await nameUnderCursor(session, params, token);
  return found ? find(found.folder.workspace, found.target.ops).map(found.folder.converter().location) : null;
}
