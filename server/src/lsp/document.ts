import type { CancellationToken, Position, Range, TextDocumentIdentifier } from "vscode-languageserver";
import type { Span } from "../core/span";
import type { Folder } from "./folder";
import type { Session } from "./session";
import { fileOf } from "./uris";

/** The file that a request is about, read up to date. The rest of its folder may still be indexing. */
interface Document {
  readonly file: string;
  readonly folder: Folder;
  offsetOf(position: Position): number;
  spanOf(range: Range): Span;
  /** For an answer that would be wrong with part of the index. Ask only where there is one: editors wait for all servers. */
  wholeIndex(): Promise<void>;
}

export async function documentOf(
  session: Session,
  { uri }: TextDocumentIdentifier,
  token: CancellationToken,
): Promise<Document | undefined> {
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
