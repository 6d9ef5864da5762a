import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { TextDocument } from "vscode-languageserver-textdocument";
import { createProtocolConnection } from "vscode-languageserver/node";
import { URI } from "vscode-uri";
import { OPLENS } from "./command";
import { writeFiles, writeFixture } from "./fixture";

export const CAPABILITIES = {
  textDocument: {
    rename: { prepareSupport: true },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } } },
  },
  window: { workDoneProgress: true, showDocument: { support: true } },
  workspace: {
    applyEdit: true,
    workspaceEdit: { documentChanges: true, resourceOperations: ["create"] },
    configuration: true,
    workspaceFolders: true,
    codeLens: { refreshSupport: true },
    didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true },
  },
};

const running = new Set<Editor>();

/** Writes a fixture to a new folder and opens it. Suites that use this call `teardown(closeEditors)`. */
export async function openEditor(fixture, options = {}) {
  const editor = await startEditor(fixture, options);
  await editor.idle();
  return editor;
}

/** The same, without waiting for the index. `folders` are below the fixture's own. */
export async function startEditor(
  fixture,
  { folders = [""], settings = {}, capabilities = CAPABILITIES, init = {}, nodeArgs = [] } = {},
) {
  const editor = new Editor(writeFixture(fixture), settings, nodeArgs);
  running.add(editor);
  const workspaceFolders = folders.map((name) => ({ name, uri: editor.uri(name) }));
  await editor.request("initialize", {
    processId: null,
    rootUri: null,
    capabilities,
    workspaceFolders,
    initializationOptions: init,
  });
  await editor.notify("initialized", {});
  return editor;
}

/** Fails if a server logged a fault of its own, or does not end cleanly. */
export async function closeEditors() {
  const editors = [...running];
  running.clear();
  const codes = await Promise.all(editors.map((editor) => editor.close()));
  assert.deepEqual(
    editors.flatMap((editor) => editor.faults()),
    [],
  );
  assert.ok(codes.every((code) => code === 0));
}

/** The editor's side of the protocol, talking to the built server. Files are named by their path below `root`. */
class Editor {
  /** All that the server has sent by itself. */
  received: { method: string; params }[] = [];
  /** Picks the answer when the server asks the user. */
  choose = (titles: string[]) => titles[0];
  private documents = new Map<string, TextDocument>();
  private exited;
  private connection;

  constructor(
    readonly root: string,
    public settings,
    nodeArgs: string[],
  ) {
    const args = [...nodeArgs, OPLENS, "lsp", "--stdio"];
    const server = spawn(process.execPath, args, { stdio: ["pipe", "pipe", "inherit"] });
    this.exited = new Promise((resolve) => server.on("exit", resolve));
    this.connection = createProtocolConnection(server.stdout, server.stdin);
    this.connection.onNotification((method, params) => void this.received.push({ method, params }));
    this.connection.onUnhandledProgress((params) => void this.received.push({ method: "$/progress", params }));
    this.connection.onRequest(async (method, params) => {
      this.received.push({ method, params });
      if (method === "workspace/configuration") return params.items.map(() => this.settings);
      if (method === "window/showDocument") return { success: true };
      if (method === "window/showMessageRequest")
        return { title: this.choose(params.actions.map(({ title }) => title)) };
      if (method !== "workspace/applyEdit") return null;
      await this.apply(params.edit);
      return { applied: true };
    });
    this.connection.onClose(() => this.connection.dispose());
    this.connection.listen();
  }

  request = (method: string, ...args) => this.connection.sendRequest(method, ...args);
  notify = (method: string, params?) => this.connection.sendNotification(method, params);
  sent = (method: string) => this.received.filter((each) => each.method === method).map((each) => each.params);
  faults = () => this.sent("window/logMessage").filter(({ type }) => type === 1);
  file = (name: string) => path.join(this.root, name);
  uri = (name: string) => URI.file(this.file(name)).toString();
  nameOf = (uri: string) => path.relative(this.root, URI.parse(uri).fsPath).replaceAll(path.sep, "/");
  isOpen = (name: string) => this.documents.has(name);
  text = (name: string) => this.documents.get(name)?.getText() ?? readFileSync(this.file(name), "utf8");

  /** The server answers this request only once it has caught up and published. */
  async idle() {
    await this.request("oplens/unread", {});
  }

  /** The position of the `|` in a piece of the file's text, or of that piece's start. */
  at(name: string, piece: string) {
    const offset = this.text(name).indexOf(piece.replace("|", ""));
    assert.ok(offset >= 0, `${name} has no ${piece}`);
    return {
      textDocument: { uri: this.uri(name) },
      position: this.view(name).positionAt(offset + Math.max(0, piece.indexOf("|"))),
    };
  }

  /** `ops.cpp:3 scale`: a location's file, line and text. */
  show({ uri, range }) {
    return `${this.nameOf(uri)}:${range.start.line + 1} ${this.view(this.nameOf(uri)).getText(range)}`;
  }

  diagnostics(): Record<string, object[]> {
    const latest = new Map(
      this.sent("textDocument/publishDiagnostics").map((each) => [this.nameOf(each.uri), each.diagnostics]),
    );
    return Object.fromEntries([...latest].filter(([, diagnostics]) => diagnostics.length > 0));
  }

  /** `ops.cpp:3 torch/no-kernel`, sorted. */
  async problems() {
    await this.idle();
    return Object.entries(this.diagnostics())
      .flatMap(([name, all]) => all.map(({ range, code }) => `${name}:${range.start.line + 1} ${code}`))
      .sort();
  }

  async actions(name: string, piece: string, only?: string[]) {
    await this.idle();
    const { textDocument, position } = this.at(name, piece);
    return this.request("textDocument/codeAction", {
      textDocument,
      range: { start: position, end: position },
      context: { diagnostics: [], only },
    });
  }

  async hover(name: string, piece: string) {
    return (await this.request("textDocument/hover", this.at(name, piece)))?.contents.value;
  }

  /** Opens the file if need be, and leaves it unsaved with this text. */
  async type(name: string, text = this.text(name)) {
    const [uri, version] = [this.uri(name), (this.documents.get(name)?.version ?? 0) + 1];
    this.documents.set(name, TextDocument.create(uri, "", version, text));
    await (version === 1
      ? this.notify("textDocument/didOpen", { textDocument: { uri, languageId: "", version, text } })
      : this.notify("textDocument/didChange", { textDocument: { uri, version }, contentChanges: [{ text }] }));
  }

  async closeFile(name: string) {
    this.documents.delete(name);
    await this.notify("textDocument/didClose", { textDocument: { uri: this.uri(name) } });
  }

  async apply({ changes = {}, documentChanges = [] }) {
    for (const { kind, uri } of documentChanges) if (kind === "create") await this.write(this.nameOf(uri), "");
    const edited = documentChanges.flatMap(({ textDocument, edits }) => (edits ? [[textDocument.uri, edits]] : []));
    for (const [uri, edits] of [...Object.entries(changes), ...edited]) {
      await this.type(this.nameOf(uri), TextDocument.applyEdits(this.view(this.nameOf(uri)), edits));
    }
  }

  async write(name: string, text: string) {
    const type = existsSync(this.file(name)) ? 2 : 1;
    writeFiles(this.root, { [name]: text });
    await this.watched([name, type]);
  }

  async remove(name: string) {
    rmSync(this.file(name), { recursive: true });
    await this.watched([name, 3]);
  }

  async rename(from: string, to: string) {
    renameSync(this.file(from), this.file(to));
    await this.watched([from, 3], [to, 1]);
  }

  async configure(settings) {
    this.settings = settings;
    await this.notify("workspace/didChangeConfiguration", { settings: { oplens: settings } });
  }

  async close() {
    await this.request("shutdown");
    await this.notify("exit");
    return this.exited;
  }

  private view(name: string) {
    return TextDocument.create("", "", 0, this.text(name));
  }

  private watched(...changes: [string, number][]) {
    return this.notify("workspace/didChangeWatchedFiles", {
      changes: changes.map(([name, type]) => ({ uri: this.uri(name), type })),
    });
  }
}
