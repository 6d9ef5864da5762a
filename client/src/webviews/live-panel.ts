import * as vscode from "vscode";
import { reveal } from "../editor";
import { withoutLinks } from "../prompts";
import { messageOf, type Server } from "../server";
import { webviewHtml } from "./html";
import type { Contents, FromWebview, ToWebview } from "./messages";

export type Reload<Name extends keyof Contents> = () => Promise<Contents[Name]>;

interface Placement {
  readonly viewColumn: vscode.ViewColumn;
  readonly preserveFocus?: boolean;
}

/** A webview that follows the index while it is on screen, and catches up when it comes back. */
export class LivePanel<Name extends keyof Contents> implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private shown: { content: Contents[Name]; readonly reload?: Reload<Name> } | undefined;
  private isOutdated = false;
  private isReloading = false;

  constructor(
    private readonly name: Name,
    private readonly viewType: string,
    private readonly extensionUri: vscode.Uri,
    private readonly server: Server,
  ) {}

  show(title: string, placement: Placement, content: Contents[Name], reload?: Reload<Name>): void {
    this.shown = { content, reload };
    this.isOutdated = false;
    if (!this.panel) {
      // The filter and the place in a long table outlast a visit to the source.
      this.adopt(vscode.window.createWebviewPanel(this.viewType, title, placement, { retainContextWhenHidden: true }));
      return;
    }
    this.panel.title = title;
    this.panel.reveal(this.panel.viewColumn, placement.preserveFocus);
    this.post({ type: "show", content });
  }

  /** Fills the panel again when the window is reloaded with it open. */
  restoring(reload: Reload<Name>): vscode.Disposable {
    return vscode.window.registerWebviewPanelSerializer(this.viewType, {
      deserializeWebviewPanel: async (panel) => {
        const content = await reload();
        if (this.panel) return void panel.dispose();
        this.shown = { content, reload };
        this.adopt(panel);
      },
    });
  }

  get title(): string | undefined {
    return this.panel?.title;
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    const folder = vscode.Uri.joinPath(this.extensionUri, "dist", "webviews");
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, "media", "icon.png");
    const subscriptions = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromWebview) => this.receive(message)),
      panel.onDidChangeViewState(() => this.catchUp()),
      this.server.onDidChange(() => {
        this.isOutdated = true;
        void this.catchUp();
      }),
    );
    panel.onDidDispose(() => {
      subscriptions.dispose();
      this.panel = this.shown = undefined;
    });
    const base = panel.webview.asWebviewUri(vscode.Uri.joinPath(folder, this.name));
    panel.webview.html = webviewHtml(base.toString(), panel.webview.cspSource);
  }

  private receive(message: FromWebview): void {
    if (message.type === "open") {
      reveal(message.location, this.sourceColumn()).catch((error: unknown) =>
        vscode.window.showErrorMessage(withoutLinks(messageOf(error))),
      );
    } else if (this.shown) {
      this.post({ type: "show", content: this.shown.content });
    }
  }

  /** Another group where there is one, so that the panel stays in sight. */
  private sourceColumn(): vscode.ViewColumn | undefined {
    const columns = vscode.window.tabGroups.all.map(({ viewColumn }) => viewColumn);
    return columns.find((column) => column !== this.panel?.viewColumn);
  }

  private async catchUp(): Promise<void> {
    if (this.isReloading) return;
    this.isReloading = true;
    while (this.isOutdated && this.panel?.visible && this.shown?.reload) {
      const shown = this.shown;
      this.isOutdated = false;
      const message = await this.shown.reload().then(
        (content): ToWebview<Contents[Name]> => ({ type: "show", content: (shown.content = content) }),
        (error: unknown): ToWebview<Contents[Name]> => ({ type: "outdated", reason: messageOf(error) }),
      );
      if (shown === this.shown) this.post(message);
    }
    this.isReloading = false;
  }

  private post(message: ToWebview<Contents[Name]>): void {
    void this.panel?.webview.postMessage(message);
  }
}
