import { basename } from "node:path";
import * as vscode from "vscode";
import type { Status } from "../../../server/src/lsp/protocol";
import { activeWorkspaceFile } from "../editor";
import type { Server } from "../server";

/** Shows the configuration and releases of the active file's folder. It also decides whether OpLens shows at all. */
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

  private show(status: Status): void {
    const { indexing, configuration = "all", catalog, judgedBy, ops, unread, problem } = status;
    const icon = problem ? "$(warning) " : indexing ? "$(loading~spin) " : "";
    const parts = [configuration, catalogLabel(status), ...(unread > 0 ? [`${unread} unread`] : [])];
    this.item.text = `${icon}OpLens: ${parts.join(" · ")}`;
    const source = judgedBy ? `Judged by ${judgedBy}` : `Catalog: ${catalog}`;
    this.item.tooltip = problem ?? `Configuration: ${configuration}\n${source}\nOps: ${ops}\nUnread: ${unread}`;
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

/** The releases, and the catalog unless they already imply it: `torch-2.7`, or `torch-2.8, my-catalog.json`. */
export function catalogLabel({ catalog, releases }: Status): string {
  return [...releases, ...(catalog === "bundled" && releases.length > 0 ? [] : [basename(catalog)])].join(", ");
}
