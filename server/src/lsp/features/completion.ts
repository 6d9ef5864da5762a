import {
  CompletionItemKind,
  type CancellationToken,
  type CompletionItem,
  type CompletionParams,
} from "vscode-languageserver";
import { typedCallAt } from "../../workspace/queries/typed-call";
import { documentOf } from "../document";
import type { Session } from "../session";

export const TRIGGER_CHARACTERS = ['"', "'", ".", ":", "<"];

export async function completion(
  session: Session,
  params: CompletionParams,
  token: CancellationToken,
): Promise<CompletionItem[] | null> {
  const document = await documentOf(session, params.textDocument, token);
  const isUnsaved = params.textDocument.uri.startsWith("untitled:");
  if (!document || !(isUnsaved || document.folder.workspace.claims(document.file))) return null;
  const { file, folder } = document;
  const { frameworks, registry } = folder.workspace;
  const cursor = { file, text: registry.text(file) ?? "", offset: document.offsetOf(params.position) };
  const { positions } = folder.converter();
  const keywords = typedCallAt(folder.workspace, file, cursor.offset)?.keywords;
  const items = [...frameworks.map((framework) => framework.complete?.(cursor, registry)), keywords]
    .filter((completion) => completion !== undefined)
    .flatMap(({ start, items }) => {
      const range = positions.range({ file, start, end: cursor.offset });
      return items.map(({ label, detail }) => ({
        label,
        detail,
        kind: CompletionItemKind.Value,
        textEdit: { range, newText: label },
      }));
    });
  return items.length > 0 ? items : null;
}
