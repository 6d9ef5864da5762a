import type { CancellationToken } from "vscode-languageserver";
import { UserError } from "../../core/errors";
import type { ModelFiles } from "../../core/answers/model-check";
import { modelCheckAsReport } from "../../render/model-check";
import { disk } from "../../workspace/files/disk";
import { baseName, below, isWithin } from "../../workspace/files/paths";
import { openModel } from "../../workspace/queries/model";
import type { ModelParams, Page, SelectionParams, SelectionResult, SnapshotParams, SnapshotResult } from "../protocol";
import type { Session } from "../session";
import { requireFile } from "../uris";

export async function selection(
  session: Session,
  params: SelectionParams,
  token: CancellationToken,
): Promise<SelectionResult> {
  const { selectKernels } = await import("../../frameworks/selective/generate/header-tool");
  const [{ workspace }] = await session.settledFolders(params.models[0], token);
  return selectKernels(
    {
      models: params.models.map(requireFile),
      defaultOps: params.defaultOps,
      output: params.output === "header" ? "header" : "ops-list",
    },
    workspace.registry,
    modelFiles(session),
  );
}

export async function modelDevices(
  session: Session,
  { model }: Pick<ModelParams, "model">,
  token: CancellationToken,
): Promise<readonly string[]> {
  const [{ workspace }] = await session.settledFolders(model, token);
  return (await openModel(requireFile(model), workspace.frameworks, modelFiles(session))).devices(workspace.registry);
}

export async function checkModel(session: Session, params: ModelParams, token: CancellationToken): Promise<Page> {
  const file = requireFile(params.model);
  const [folder] = await session.settledFolders(params.model, token);
  const model = await openModel(file, folder.workspace.frameworks, modelFiles(session));
  const name = isWithin(file, folder.path) && file !== folder.path ? below(folder.path, file) : baseName(file);
  const report = modelCheckAsReport(name, model.check(params, folder.workspace.registry), true);
  return folder.converter().page(report.title, [report]);
}

/** The disk, but for the unsaved text of a model that is text. */
function modelFiles(session: Session): ModelFiles {
  const open = new Map(session.openTexts());
  const read = (file: string) => {
    const text = /\.(pb|meta|pt2|gz)$/.test(file) ? undefined : open.get(file);
    return text === undefined ? disk.read(file) : Buffer.from(text);
  };
  return { ...disk, read };
}

export async function snapshot(
  session: Session,
  params: SnapshotParams,
  token: CancellationToken,
): Promise<SnapshotResult> {
  if (!session.isTrusted) throw new UserError("A snapshot runs Python, so it needs a trusted workspace.");
  const { takeSnapshot } = await import("../../workspace/catalogs/snapshot");
  const stop = new AbortController();
  token.onCancellationRequested(() => stop.abort());
  const { python, out, imports } = params;
  const summary = await takeSnapshot({ python, out: requireFile(out), imports, signal: stop.signal });
  session.changedOnDisk([out]);
  return { summary };
}
