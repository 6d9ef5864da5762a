import * as vscode from "vscode";
import {
  LanguageClient,
  LSPErrorCodes,
  ResponseError,
  RevealOutputChannelOn,
  State,
  TransportKind,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import type { InitializationOptions, Notifications, Requests } from "../../server/src/lsp/protocol";

const LANGUAGES = ["c", "cpp", "cuda-cpp", "objective-cpp", "python", "yaml"];
/** Files that have no language of their own, or one that another extension may have claimed. */
const PATTERNS = ["**/*.{cu,cuh,hip,inc,inl,pbtxt,ops_list}", "**/*ops_list*.{json,txt}", "**/oplens.json"];
/** The index changes with every keystroke, and views need not follow that closely. */
const CHANGE_DELAY_MS = 200;

/** The language server's process, and typed requests to it. After a crash, the language client starts it again. */
export class Server {
  private readonly client: LanguageClient;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable[];
  private pendingChange: NodeJS.Timeout | undefined;

  /** Its answers may have changed, or it has started or stopped. */
  readonly onDidChange = this.changed.event;

  constructor(module: string) {
    this.client = new LanguageClient(
      "oplens",
      "OpLens",
      { module, args: ["lsp"], transport: TransportKind.stdio },
      {
        documentSelector: [
          ...LANGUAGES.map((language) => ({ scheme: "file", language })),
          ...PATTERNS.map((pattern) => ({ scheme: "file", pattern })),
          { scheme: "untitled", language: "tensorflow-ops-list" },
        ],
        initializationOptions: (): InitializationOptions => ({
          trusted: vscode.workspace.isTrusted,
          clientCommands: true,
        }),
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    this.subscriptions = [
      this.changed,
      this.client.onNotification("oplens/indexChanged" satisfies keyof Notifications, () => this.announceChange()),
      this.client.onDidChangeState(() => this.announceChange()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => {
        if (!this.isStopped)
          void this.client.sendNotification("oplens/didGrantTrust" satisfies keyof Notifications, {});
      }),
    ];
  }

  /** It has failed to start, or crashed too often to be started again unasked. */
  get isStopped(): boolean {
    return this.client.state === State.Stopped || this.client.state === State.StartFailed;
  }

  start(): void {
    // The language client has already told the user.
    this.client.start().catch((error: unknown) => this.log(error));
  }

  async restart(): Promise<void> {
    // A server that hangs is killed all the same, and that is the one most in need of a restart.
    await this.client.stop().catch((error: unknown) => this.log(error));
    await this.client.start();
  }

  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]["params"],
    token = new vscode.CancellationTokenSource().token,
  ): Promise<Requests[Method]["result"]> {
    if (this.isStopped) throw new Error('The OpLens server is not running. Run "OpLens: Restart Server".');
    return this.client.sendRequest(method, params, token);
  }

  async applyEdit(edit: WorkspaceEdit): Promise<boolean> {
    return vscode.workspace.applyEdit(await this.client.protocol2CodeConverter.asWorkspaceEdit(edit));
  }

  log(error: unknown): void {
    this.client.outputChannel.error(error instanceof Error ? error : String(error));
  }

  showLog(): void {
    this.client.outputChannel.show();
  }

  async dispose(): Promise<void> {
    for (const subscription of this.subscriptions) subscription.dispose();
    clearTimeout(this.pendingChange);
    if (this.client.isRunning()) await this.client.dispose();
  }

  private announceChange(): void {
    this.pendingChange ??= setTimeout(() => {
      this.pendingChange = undefined;
      this.changed.fire();
    }, CHANGE_DELAY_MS);
  }
}

/** The server could not use the user's input, and its message says why. */
export function isRefusal(error: unknown): error is Error {
  return error instanceof ResponseError && error.code === LSPErrorCodes.RequestFailed;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
