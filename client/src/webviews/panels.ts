import * as vscode from "vscode";
import type { Server } from "../server";
import { LivePanel, type Reload } from "./live-panel";
import type { Contents } from "./messages";

/** One panel each for tables, models, changes, coverage and readiness, which is reused, so that tabs do not pile up. */
export class Panels implements vscode.Disposable {
  private readonly page: LivePanel<"page">;
  private readonly model: LivePanel<"page">;
  private readonly changes: LivePanel<"page">;
  private readonly coverage: LivePanel<"coverage">;
  private readonly readiness: LivePanel<"coverage">;
  private readonly restorers: vscode.Disposable;

  constructor(extensionUri: vscode.Uri, server: Server) {
    this.page = new LivePanel("page", "oplens.page", extensionUri, server);
    this.model = new LivePanel("page", "oplens.model", extensionUri, server);
    this.changes = new LivePanel("page", "oplens.changes", extensionUri, server);
    this.coverage = new LivePanel("coverage", "oplens.coverage", extensionUri, server);
    this.readiness = new LivePanel("coverage", "oplens.readiness", extensionUri, server);
    this.restorers = vscode.Disposable.from(
      this.coverage.restoring(() => server.request("oplens/coverage", {})),
      this.readiness.restoring(() => server.request("oplens/readiness", {})),
    );
  }

  closePage(title: string): void {
    if (this.page.title === title) this.page.dispose();
  }

  showPage(page: Contents["page"], reload?: Reload<"page">): void {
    this.page.show(page.title, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true }, page, reload);
  }

  showModel(page: Contents["page"], reload: Reload<"page">): void {
    this.model.show(page.title, { viewColumn: vscode.ViewColumn.Active }, page, reload);
  }

  showChanges(page: Contents["page"], reload: Reload<"page">): void {
    this.changes.show("Operator Changes", { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true }, page, reload);
  }

  showCoverage(matrices: Contents["coverage"], reload: Reload<"coverage">): void {
    this.coverage.show("Coverage Matrix", { viewColumn: vscode.ViewColumn.Active }, matrices, reload);
  }

  showReadiness(matrices: Contents["coverage"], reload: Reload<"coverage">): void {
    this.readiness.show("Readiness", { viewColumn: vscode.ViewColumn.Active }, matrices, reload);
  }

  dispose(): void {
    // The panels stay, so that a reload finds them.
    this.restorers.dispose();
  }
}
