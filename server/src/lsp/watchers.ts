import { isDeepStrictEqual } from "node:util";
import {
  DidChangeWatchedFilesNotification,
  type ClientCapabilities,
  type Connection,
  type Disposable,
  type GlobPattern,
} from "vscode-languageserver";
import { baseName, folderOf } from "../workspace/files/paths";
import { logFault } from "./answer";
import { uriOf } from "./uris";

/** Has the editor report changes on disk. With one that cannot, the server sees only the files that it saves. */
export class Watchers {
  private outside: readonly string[] | undefined;
  private registration: Promise<Disposable | void> | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly capabilities: ClientCapabilities,
  ) {}

  /**
   * Watches the editor's folders, and the `outside` files. The pattern cannot be narrowed to source files, since a
   * deleted folder is reported only by its own name.
   */
  watch(outside: readonly string[]): void {
    const support = this.capabilities.workspace?.didChangeWatchedFiles;
    const wanted = support?.relativePatternSupport ? outside : [];
    if (!support?.dynamicRegistration || isDeepStrictEqual(wanted, this.outside)) return;
    const patterns: GlobPattern[] = [
      "**/*",
      ...wanted.map((file) => ({ baseUri: uriOf(folderOf(file)), pattern: baseName(file) })),
    ];
    const earlier = this.registration;
    this.outside = wanted;
    this.registration = this.connection.client
      .register(DidChangeWatchedFilesNotification.type, { watchers: patterns.map((globPattern) => ({ globPattern })) })
      .catch((error: unknown) => logFault(this.connection, error));
    void this.registration.then(async () => (await earlier)?.dispose());
  }
}
