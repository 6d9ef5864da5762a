import * as vscode from "vscode";

const TENSORFLOW_PATTERNS = ["**/*.{pb,pbtxt,meta,ops_list}", "**/*ops_list*.{json,txt}"];
/** A SavedModel keeps these beside its graph. */
const NOT_MODELS = /\/(fingerprint|keras_metadata)\.pb$/;

/** The workspace's graphs, SavedModels and ops lists, and the files that match `more`, as a list to pick from. */
export async function findModels(more: readonly string[] = []): Promise<{ label: string; uri: vscode.Uri }[]> {
  const patterns = [...TENSORFLOW_PATTERNS, ...more];
  const found = await Promise.all(patterns.map(async (pattern) => vscode.workspace.findFiles(pattern)));
  return found
    .flat()
    .filter(({ path }) => !NOT_MODELS.test(path))
    .map((uri) => ({ label: vscode.workspace.asRelativePath(uri), uri }))
    .sort((a, b) => a.label.localeCompare(b.label));
}
