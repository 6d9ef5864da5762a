import * as vscode from "vscode";
import type { OpItem, OpReference, OutlineNode } from "../../../server/src/lsp/protocol";
import { activeFile, activeWorkspaceFile } from "../editor";
import { pickOrType } from "../prompts";
import type { Server } from "../server";

/** A lens or code action passes a reference, the Operators view its node, and the palette nothing. */
export type OpArgument = OpReference | OutlineNode | undefined;

/** The op that a command was called on, or else the user's choice, with the op under the cursor first. */
export async function pickOp(server: Server, title: string, given: OpArgument): Promise<OpReference | undefined> {
  if (given && !("kind" in given)) return given;
  if (given?.op) return { op: given.op.op, uri: given.location?.uri ?? given.op.uri };

  const [ops, atCursor] = await Promise.all([server.request("oplens/ops", {}), opAtCursor(server)]);
  const others = ops.filter(({ op, uri }) => op !== atCursor?.op || uri !== atCursor.uri);
  const picked = await pickOrType(
    { title, placeHolder: "Pick an op, or type a built-in one's name, such as aten::add.Tensor or MatMul" },
    [...(atCursor ? [atCursor] : []), ...others].map((op) => ({ label: op.op, description: describe(op), op })),
  );
  return typeof picked === "string" ? { op: picked, uri: activeWorkspaceFile()?.toString() } : picked?.op;
}

async function opAtCursor(server: Server): Promise<OpItem | null> {
  const uri = activeFile()?.toString();
  const cursor = vscode.window.activeTextEditor?.selection.active;
  if (!uri || !cursor) return null;
  return server.request("oplens/opAt", { uri, position: { line: cursor.line, character: cursor.character } });
}

function describe({ summary, uri }: OpItem): string {
  return [summary, vscode.workspace.asRelativePath(vscode.Uri.parse(uri))].filter(Boolean).join(" — ");
}
