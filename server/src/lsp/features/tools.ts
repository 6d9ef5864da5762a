import type { CancellationToken } from "vscode-languageserver";
import { UserError } from "../../core/errors";
import type { SelectionParams, SelectionResult, SnapshotParams, SnapshotResult } from "../protocol";
import type { Session } from "../session";
import { requireFile } from "../uris";

export async function selection(
  session: Session,
  params: SelectionParams,
  token: CancellationToken,
): Promise<SelectionResult> {
  const { selectKernels } = await import("../../frameworks/selective/generate/header-tool");
  const [{ workspace }] = await session.settledFolders(params.models[0], token);
  const { fileSystem } = workspace;
  const open = new Map(session.openTexts());
  // A binary graph that is open in the editor is not its text.
  const textOf = (file: string) => (/\.(pb|meta)$/.test(file) ? undefined : open.get(file));
  const read = (file: string) => {
    const text = textOf(file);
    return text === undefined ? fileSystem.read(file) : Buffer.from(text);
  };
  return selectKernels(
    {
      models: params.models.map(requireFile),
      defaultOps: params.defaultOps,
      output: params.output === "header" ? "header" : "ops-list",
    },
    workspace.registry,
    { stat: (path) => fileSystem.stat(path), list: (folder) => fileSystem.list(folder), read },
  );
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
