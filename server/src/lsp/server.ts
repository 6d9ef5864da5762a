// The language server. This file connects each request of the protocol to its function in `features/`. A `Session` holds the
// editor's folders and open documents, and each `Folder` keeps one workspace up to date. Answers come from
// `workspace/queries/`, and are only translated here.
import { TextDocument } from "vscode-languageserver-textdocument";
import {
  createConnection,
  DidChangeConfigurationNotification,
  ErrorCodes,
  ResponseError,
  TextDocuments,
  TextDocumentSyncKind,
  type CancellationToken,
  type ClientCapabilities,
  type Connection,
  type InitializeParams,
  type ServerCapabilities,
} from "vscode-languageserver/node";
import { version } from "../../../package.json";
import { logFault, orFail, orNothing } from "./answer";
import { codeLenses, inlayHints, resolveCodeLens } from "./features/annotations";
import { CODE_ACTION_KINDS, codeActions } from "./features/code-actions";
import { executeCommand, SERVER_COMMANDS } from "./features/commands";
import { completion, TRIGGER_CHARACTERS } from "./features/completion";
import { followUp, generate, generators, refusal } from "./features/generation";
import { hover } from "./features/hover";
import { definition, implementation, references, workspaceSymbols } from "./features/navigation";
import { outlineNodes, status, unread } from "./features/overview";
import { coverage, exampleCall, opAt, ops, readiness, resolve, table, whatIfTable } from "./features/pages";
import { changes } from "./features/changes";
import { prepareRename, rename } from "./features/rename";
import { SIGNATURE_TRIGGERS, signatureHelp } from "./features/signature-help";
import { checkModel, modelDevices, selection, snapshot } from "./features/tools";
import type { Notifications, Requests } from "./protocol";
import { Session } from "./session";

type Feature<Params, Result> = (session: Session, params: Params, token: CancellationToken) => Promise<Result>;

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  definitionProvider: true,
  implementationProvider: true,
  referencesProvider: true,
  workspaceSymbolProvider: true,
  completionProvider: { triggerCharacters: TRIGGER_CHARACTERS },
  signatureHelpProvider: { triggerCharacters: SIGNATURE_TRIGGERS },
  codeLensProvider: { resolveProvider: true },
  inlayHintProvider: true,
  executeCommandProvider: { commands: Object.values(SERVER_COMMANDS) },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

const OWN_REQUESTS: { [Method in keyof Requests]: Feature<Requests[Method]["params"], Requests[Method]["result"]> } = {
  "oplens/ops": ops,
  "oplens/opAt": opAt,
  "oplens/table": table,
  "oplens/resolve": resolve,
  "oplens/exampleCall": exampleCall,
  "oplens/whatIf": whatIfTable,
  "oplens/outline": outlineNodes,
  "oplens/status": status,
  "oplens/unread": unread,
  "oplens/coverage": coverage,
  "oplens/readiness": readiness,
  "oplens/generators": generators,
  "oplens/refusal": refusal,
  "oplens/followUp": followUp,
  "oplens/generate": generate,
  "oplens/changes": changes,
  "oplens/selection": selection,
  "oplens/modelDevices": modelDevices,
  "oplens/model": checkModel,
  "oplens/snapshot": snapshot,
};

export function startServer(): void {
  const connection = createConnection(process.stdin, process.stdout);
  process.on("unhandledRejection", (error) => logFault(connection, error));
  let session: Session | undefined;
  connection.onRequest((method) => {
    if (!session) return new ResponseError(ErrorCodes.ServerNotInitialized, "The first request must be initialize.");
    return session.isShutDown ? shutDown() : new ResponseError(ErrorCodes.MethodNotFound, `Unhandled method ${method}`);
  });
  connection.onInitialize((params) => {
    session = new Session(connection, params);
    followEditor(session, params);
    answerRequests(session);
    return { capabilities: capabilitiesFor(params.capabilities), serverInfo: { name: "OpLens", version } };
  });
  connection.listen();
}

/** The protocol allows these options only for a client that declares them. */
function capabilitiesFor({ textDocument }: ClientCapabilities): ServerCapabilities {
  return {
    ...CAPABILITIES,
    renameProvider: textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true,
    codeActionProvider: textDocument?.codeAction?.codeActionLiteralSupport
      ? { codeActionKinds: CODE_ACTION_KINDS }
      : true,
  };
}

function shutDown(): ResponseError {
  return new ResponseError(ErrorCodes.InvalidRequest, "The server has been shut down.");
}

function followEditor(session: Session, { workspaceFolders, rootUri }: InitializeParams): void {
  const { connection } = session;
  const urisOf = (folders: readonly { uri: string }[]) => folders.map(({ uri }) => uri);
  connection.onInitialized(() => {
    const { workspace } = session.capabilities;
    session.changeFolders(workspaceFolders?.length ? urisOf(workspaceFolders) : rootUri ? [rootUri] : [], []);
    if (workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) =>
        session.changeFolders(urisOf(added), urisOf(removed)),
      );
    }
    if (workspace?.didChangeConfiguration?.dynamicRegistration) {
      void connection.client.register(DidChangeConfigurationNotification.type, { section: "oplens" });
    }
  });
  connection.onShutdown(() => void (session.isShutDown = true));
  connection.onDidChangeConfiguration(({ settings }) =>
    session.changeSettings((settings as { oplens?: unknown } | null)?.oplens),
  );
  connection.onDidChangeWatchedFiles(({ changes }) => session.changedOnDisk(urisOf(changes)));
  connection.onNotification(
    "oplens/didGrantTrust" satisfies keyof Notifications,
    () => void (session.isTrusted = true),
  );

  const documents = new TextDocuments(TextDocument);
  documents.onDidChangeContent(({ document }) => session.setDocument(document.uri, document));
  documents.onDidSave(({ document }) => session.changedOnDisk([document.uri]));
  documents.onDidClose(({ document }) => session.setDocument(document.uri, undefined));
  documents.listen(connection);
}

function answerRequests(session: Session): void {
  const connection: Connection = session.connection;
  const handlerOf =
    <P, R>(feature: Feature<P, R>) =>
    (params: P, token: CancellationToken) =>
      session.isShutDown ? Promise.reject(shutDown()) : feature(session, params, token);
  const ambient = <P, R>(feature: Feature<P, R>) => orNothing(connection, handlerOf(feature));
  const asked = <P, R>(feature: Feature<P, R>) => orFail(connection, handlerOf(feature));
  connection.onHover(ambient(hover));
  connection.onDefinition(ambient(definition));
  connection.onImplementation(ambient(implementation));
  connection.onReferences(ambient(references));
  connection.onWorkspaceSymbol(ambient(workspaceSymbols));
  connection.onCompletion(ambient(completion));
  connection.onSignatureHelp(ambient(signatureHelp));
  connection.onCodeAction(ambient(codeActions));
  connection.onCodeLens(ambient(codeLenses));
  connection.onCodeLensResolve(async (lens, token) => (await ambient(resolveCodeLens)(lens, token)) ?? lens);
  connection.languages.inlayHint.on(ambient(inlayHints));
  connection.onPrepareRename(asked(prepareRename));
  connection.onRenameRequest(asked(rename));
  connection.onExecuteCommand(asked(executeCommand));
  for (const [method, feature] of Object.entries(OWN_REQUESTS))
    connection.onRequest(method, asked(feature as Feature<unknown, unknown>));
}
