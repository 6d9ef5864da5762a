import type { CancellationToken, Position, Range, TextDocumentIdentifier } from "vscode-languageserver";
import type { Span } from "../core/span";
import type { Folder } from "./folder";
import type { Session } from "./session";
import { fileOf } from "./uris";

/** The file that a request is about, read up to date. The rest of its folder may still be indexing. */
interface RequestedDocument {
  readonly file: string;
  readonly folder: Folder;
  offsetOf(position: Position): number;
  spanOf(range: Range): Span;
  /**
   * Waits until every file is read. Call it only once the cursor is known to be on an op: the editor waits for all its
   * servers, so waiting here would hold up clangd's answer too.
   */
  wholeIndex(): Promise<void>;
}

export async function documentOf(
  session: Session,
  { uri }: TextDocumentIdentifier,
  token: CancellationToken,
): Promise<RequestedDocument | undefined> {
  const file = fileOf(uri);
  if (file === undefined) return undefined;
  const wait = session.waiter(file, token);
  const folder = await wait(session.folderAt(file));
  if (!folder) return undefined;
  await wait(folder.usableFor(file));
  const { positions } = folder.converter();
  return {
    file,
    folder,
    offsetOf: (position) => positions.offset(file, position),
    spanOf: ({ start, end }) => ({ file, start: positions.offset(file, start), end: positions.offset(file, end) }),
    wholeIndex: () => wait(folder.settled()),
  };
}
