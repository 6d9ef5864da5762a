import { basename } from "node:path";
import * as vscode from "vscode";
import type { Status } from "../../../server/src/lsp/protocol";
import { activeWorkspaceFile } from "../editor";
import type { Server } from "../server";

/** Shows the configuration and catalog of the active file's folder. It also decides whether OpLens shows at all. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  private readonly subscriptions: vscode.Disposable;
  private isActive = false;

  constructor(private readonly server: Server) {
    this.item.name = "OpLens";
    this.subscriptions = vscode.Disposable.from(
      this.item,
      server.onDidChange(() => this.update()),
      vscode.window.onDidChangeActiveTextEditor(() => this.isActive && this.update()),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private update(): void {
    if (this.server.isStopped) return this.showStopped();
    this.refresh().catch((error: unknown) => this.server.log(error));
  }

  private async refresh(): Promise<void> {
    const status = await this.server.request("oplens/status", { uri: activeWorkspaceFile()?.toString() });
    if (status.active !== this.isActive) {
      this.isActive = status.active;
      await vscode.commands.executeCommand("setContext", "oplens.active", status.active);
    }
    if (status.active) this.show(status);
    else this.item.hide();
  }

  private show({ indexing, configuration, catalog, ops, unread, problem }: Status): void {
    const icon = problem ? "$(warning) " : indexing ? "$(loading~spin) " : "";
    const parts = [configuration ?? "all", basename(catalog), ...(unread > 0 ? [`${unread} unread`] : [])];
    this.item.text = `${icon}OpLens: ${parts.join(" · ")}`;
    this.item.tooltip =
      problem ?? `Configuration: ${configuration ?? "all"}\nCatalog: ${catalog}\nOps: ${ops}\nUnread: ${unread}`;
    this.item.backgroundColor = problem ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    this.item.command = "oplens.showStatusMenu";
    this.item.show();
  }

  private showStopped(): void {
    this.item.text = "$(error) OpLens: stopped";
    this.item.tooltip = "Restart the server";
    this.item.backgroundColor = new vscode.ThemeColor("statusBarItem.errorBackground");
    this.item.command = "oplens.restartServer";
    this.item.show();
  }
}
