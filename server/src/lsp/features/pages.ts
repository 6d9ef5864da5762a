import type { CancellationToken, Position } from "vscode-languageserver";
import { uniqueBy } from "../../core/collections";
import { parseCall } from "../../core/answers/op-call";
import { countStates } from "../../core/answers/readiness";
import { coverageOf } from "../../workspace/queries/coverage";
import { homeOf, listOps, lookUpOps, registrationsOf, summaryOf, type OpIdentity } from "../../workspace/queries/ops";
import { readinessOf } from "../../workspace/queries/readiness";
import { exampleCallOf, resolveCall, tablesOf, whatIf } from "../../workspace/queries/reports";
import { targetAt } from "../../workspace/queries/targets";
import { documentOf } from "../document";
import type { Folder } from "../folder";
import type { CallParams, CoverageMatrix, OpItem, OpReference, Page, Requests, Within } from "../protocol";
import type { Session } from "../session";
import { baseName } from "../../workspace/files/paths";

export async function ops(session: Session, { uri }: Within, token: CancellationToken): Promise<OpItem[]> {
  const folders = await session.settledFolders(uri, token);
  const items = folders.flatMap((folder) =>
    listOps(folder.workspace).map((op) => opItem(session, folder, op, folder.path)),
  );
  return uniqueBy(items, (item) => `${item.op} ${item.uri}`);
}

export async function opAt(
  session: Session,
  params: { uri: string; position: Position },
  token: CancellationToken,
): Promise<OpItem | null> {
  const document = await documentOf(session, params, token);
  if (!document) return null;
  const [op] = targetAt(document.folder.workspace, document.file, document.offsetOf(params.position))?.ops ?? [];
  return op ? opItem(session, document.folder, op, document.file) : null;
}

export async function table(session: Session, params: OpReference, token: CancellationToken): Promise<Page> {
  const folder = await folderWithOp(session, params, token);
  return folder.converter().page(params.op, tablesOf(folder.workspace, params.op));
}

export async function exampleCall(session: Session, params: OpReference, token: CancellationToken): Promise<string> {
  return exampleCallOf((await folderWithOp(session, params, token)).workspace, params.op);
}

export async function resolve(
  session: Session,
  params: OpReference & CallParams,
  token: CancellationToken,
): Promise<Page> {
  const folder = await folderWithOp(session, params, token);
  const { op, call } = params;
  return folder.converter().page(op, resolveCall(folder.workspace, op, call === undefined ? params : parseCall(call)));
}

export async function whatIfTable(
  session: Session,
  { uri, keys, rows }: Requests["oplens/whatIf"]["params"],
  token: CancellationToken,
): Promise<Page> {
  const [folder] = await session.settledFolders(uri, token);
  const report = whatIf(folder.workspace, keys, rows);
  return folder.converter().page(report.title, [report]);
}

export async function coverage(session: Session, { uri }: Within, token: CancellationToken): Promise<CoverageMatrix[]> {
  const folders = (await session.settledFolders(uri, token)).filter((folder) => folder.hasRegistrations());
  return folders.flatMap((folder) => {
    const { location } = folder.converter();
    return coverageOf(folder.workspace).map(({ title, backends, rows, totals }) => ({
      title: folders.length > 1 ? `${title} (${baseName(folder.path)})` : title,
      backends,
      totals,
      rows: rows.map(({ op, builtIn, definition, cells }) => ({
        op,
        builtIn,
        location: definition && location(definition),
        cells: cells.map(({ link, ...cell }) => ({ ...cell, location: link && location(link) })),
      })),
    }));
  });
}

export async function readiness(
  session: Session,
  { uri }: Within,
  token: CancellationToken,
): Promise<CoverageMatrix[]> {
  const folders = (await session.settledFolders(uri, token)).filter((folder) => folder.hasRegistrations());
  return folders.flatMap((folder) => {
    const { location } = folder.converter();
    return readinessOf(folder.workspace).map((table) => ({
      title: folders.length > 1 ? `${table.title} (${baseName(folder.path)})` : table.title,
      view: "readiness" as const,
      backends: table.needs,
      totals: [{ ops: table.rows.length, counts: table.needs.map((need) => countStates(table, need)) }],
      rows: table.rows.map(({ op, definition, verdicts }) => ({
        op,
        builtIn: false,
        location: location(definition),
        cells: table.needs.map((need) => {
          const { state = "unknown", reason, link } = verdicts[need] ?? {};
          return { state, detail: reason, location: link && location(link) };
        }),
      })),
    }));
  });
}

/** Prefers a folder whose files register for the op to one that knows it only from the catalog. */
async function folderWithOp(session: Session, { uri, op }: OpReference, token: CancellationToken): Promise<Folder> {
  const folders = await session.settledFolders(uri, token);
  const registers = ({ workspace }: Folder) =>
    lookUpOps(workspace, op).some((each) => registrationsOf(workspace, each).length > 0);
  return folders.find(registers) ?? folders[0];
}

function opItem(session: Session, { workspace }: Folder, op: OpIdentity, otherwise: string): OpItem {
  const file = homeOf(registrationsOf(workspace, op))?.span.file ?? otherwise;
  return { op: op.name, uri: session.uriOf(file), framework: op.family.title, summary: summaryOf(workspace, op) };
}
