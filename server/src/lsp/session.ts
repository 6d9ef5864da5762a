import {
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type ClientCapabilities,
  type Connection,
  type InitializeParams,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { unique } from "../core/collections";
import { disk } from "../workspace/files/disk";
import { folderOf, isWithin } from "../workspace/files/paths";
import { Announcer } from "./announcer";
import { logFault, unlessCancelled } from "./answer";
import { Publisher } from "./diagnostics";
import { Folder, NO_FILES, type FolderHost } from "./folder";
import type { InitializationOptions, EditorSettings } from "./protocol";
import { readSettings } from "./settings";
import { fileOf, uriOf } from "./uris";
import { Watchers } from "./watchers";

/** What the server knows of one editor: its folders, its open documents and what it can do. */
export class Session implements FolderHost {
  readonly capabilities: ClientCapabilities;
  readonly hasClientCommands: boolean;
  isTrusted: boolean;
  isShutDown = false;
  private readonly roots = new Set<string>();
  private readonly documents = new Map<string, TextDocument>();
  private readonly folders = new Map<string, Folder>();
  private readonly publisher: Publisher;
  private readonly announcer: Announcer;
  private readonly watchers: Watchers;
  private pushedSettings: unknown;
  /** Opening a folder has to ask the editor for its settings, so changes to the folders are queued on this promise. */
  private arranged = Promise.resolve();

  constructor(
    readonly connection: Connection,
    params: InitializeParams,
  ) {
    const options = (params.initializationOptions ?? {}) as InitializationOptions;
    this.capabilities = params.capabilities;
    this.hasClientCommands = options.clientCommands === true;
    this.isTrusted = options.trusted !== false;
    this.publisher = new Publisher(connection, (file) => this.uriOf(file));
    this.announcer = new Announcer(connection, this.capabilities, () => this.isActive());
    this.watchers = new Watchers(connection, this.capabilities);
  }

  changeFolders(added: readonly string[], removed: readonly string[]): void {
    for (const root of filesOf(removed)) this.roots.delete(root);
    for (const root of filesOf(added)) this.roots.add(root);
    this.inTurn(() => this.arrangeFolders());
  }

  changeSettings(pushed: unknown): void {
    this.pushedSettings = pushed ?? this.pushedSettings;
    this.inTurn(async () => {
      for (const folder of this.folders.values()) folder.configure(await this.settingsOf(folder.path));
      this.announcer.indexChanged();
    });
  }

  /** A document was opened or edited or, without one, closed. */
  setDocument(uri: string, document: TextDocument | undefined): void {
    const file = fileOf(uri);
    if (file === undefined) return;
    const cameOrWent = this.documents.has(file) !== (document !== undefined);
    if (document) this.documents.set(file, document);
    else this.documents.delete(file);
    // Any folder may include a header from another.
    for (const folder of this.folders.values()) {
      if (cameOrWent && !this.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration) folder.notice(file);
      folder.setText(file, document?.getText());
    }
    if (cameOrWent) this.inTurn(() => this.arrangeFolders());
  }

  changedOnDisk(uris: readonly string[]): void {
    const paths = filesOf(uris).filter((path) => !path.includes("/.git/"));
    for (const folder of this.folders.values()) folder.changedOnDisk(paths);
    this.inTurn(() => this.arrangeFolders());
  }

  async allFolders(): Promise<Folder[]> {
    await this.arranged;
    return [...this.folders.values()];
  }

  /** The innermost folder that holds a file. */
  async folderAt(file: string): Promise<Folder | undefined> {
    const holders = (await this.allFolders()).filter((folder) => folder.holds(file));
    return holders.sort((a, b) => b.path.length - a.path.length)[0];
  }

  async folderAtUri(uri: string | undefined): Promise<Folder | undefined> {
    const file = uri === undefined ? undefined : fileOf(uri);
    return file === undefined ? undefined : this.folderAt(file);
  }

  /** The folder of a URI, or else all of them, once they have caught up. An empty window still has the catalog. */
  async settledFolders(uri: string | undefined, token: CancellationToken): Promise<[Folder, ...Folder[]]> {
    const own = await this.folderAtUri(uri);
    const [first, ...others] = own ? [own] : await this.allFolders();
    const folders: [Folder, ...Folder[]] = [
      first ?? new Folder(NO_FILES, process.cwd(), await this.settingsOf(NO_FILES), this),
      ...others,
    ];
    await unlessCancelled(Promise.all(folders.map((folder) => folder.settled())), token);
    return folders;
  }

  /** Gives a function that awaits some work, and fails if the request is cancelled or the document edited meanwhile. */
  waiter(file: string, token: CancellationToken): <T>(work: Promise<T>) => Promise<T> {
    const version = this.documents.get(file)?.version;
    return async (work) => {
      const result = await unlessCancelled(work, token);
      if (this.documents.get(file)?.version === version) return result;
      throw new ResponseError(LSPErrorCodes.ContentModified, "The document has changed.");
    };
  }

  isActive(): boolean {
    return [...this.folders.values()].some((folder) => folder.hasRegistrations() || this.problemOf(folder));
  }

  problemOf(folder: Folder): string | undefined {
    return this.heedsSettings(folder) ? folder.problem : undefined;
  }

  isOpen(file: string): boolean {
    return this.documents.has(file);
  }

  openTexts(): Iterable<readonly [string, string]> {
    return [...this.documents].map(([file, document]) => [file, document.getText()] as const);
  }

  /** Editors differ in what they escape, so an open document keeps the spelling that it came with. */
  uriOf(file: string): string {
    return this.documents.get(file)?.uri ?? uriOf(file);
  }

  onSettled(folder: Folder, edited: ReadonlySet<string>): void {
    if (this.folders.get(folder.path) !== folder) return;
    this.publisher.update(folder, folder.findings, edited, folder.converter());
    this.announcer.showProblem(folder, folder.problem && this.problemOf(folder));
    this.announcer.indexChanged();
    this.watch();
  }

  private inTurn(change: () => Promise<void>): void {
    this.arranged = this.arranged.then(change).catch((error: unknown) => logFault(this.connection, error));
  }

  /** Keeps a `Folder` for each of the editor's folders, and one for each saved, open file that is outside them. */
  private async arrangeFolders(): Promise<void> {
    const loose = [...this.documents.keys()].filter((file) => !this.isInRoots(file) && disk.stat(file));
    const wanted = new Set([...this.roots, ...loose]);
    for (const [path, folder] of this.folders) {
      if (wanted.has(path)) continue;
      folder.close();
      this.folders.delete(path);
      this.publisher.remove(folder);
      this.announcer.indexChanged();
    }
    for (const path of wanted) {
      if (this.folders.has(path)) continue;
      const root = loose.includes(path) ? folderOf(path) : path;
      this.folders.set(path, new Folder(path, root, await this.settingsOf(path), this));
    }
    this.watch();
  }

  private watch(): void {
    const settingsFiles = [...this.folders.values()].flatMap((folder) =>
      this.heedsSettings(folder) ? folder.settingsFiles : [],
    );
    this.watchers.watch(unique(settingsFiles).filter((file) => !this.isInRoots(file)));
  }

  /** For a file outside the editor's folders, wrong settings near it are shown only if the file registers something. */
  private heedsSettings(folder: Folder): boolean {
    return this.roots.has(folder.path) || folder.hasRegistrations();
  }

  private isInRoots(file: string): boolean {
    return [...this.roots].some((root) => isWithin(file, root));
  }

  private async settingsOf(path: string): Promise<EditorSettings> {
    if (!this.capabilities.workspace?.configuration) return readSettings(this.pushedSettings);
    const pulled: unknown = await this.connection.workspace
      .getConfiguration({ section: "oplens", scopeUri: path === NO_FILES ? undefined : uriOf(path) })
      .catch((error: unknown) => logFault(this.connection, error));
    return readSettings(pulled ?? this.pushedSettings);
  }
}

function filesOf(uris: readonly string[]): string[] {
  return uris.flatMap((uri) => fileOf(uri) ?? []);
}
