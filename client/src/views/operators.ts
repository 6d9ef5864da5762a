import * as vscode from "vscode";
import type { OutlineNode } from "../../../server/src/lsp/protocol";
import { cursorAt } from "../editor";
import type { Server } from "../server";

const ICONS: Record<OutlineNode["kind"], string> = {
  folder: "root-folder",
  framework: "package",
  namespace: "symbol-namespace",
  op: "symbol-operator",
  definition: "symbol-interface",
  implementation: "symbol-method",
  reference: "references",
};

/** Framework, namespace, op, registrations. VS Code asks for a level only while it is on screen. */
export class OperatorsView implements vscode.TreeDataProvider<OutlineNode>, vscode.Disposable {
  readonly onDidChangeTreeData: vscode.Event<void>;
  private readonly view: vscode.TreeView<OutlineNode>;
  private readonly onlyChildren = new WeakSet<OutlineNode>();

  constructor(private readonly server: Server) {
    this.onDidChangeTreeData = server.onDidChange;
    this.view = vscode.window.createTreeView("oplens.operators", { treeDataProvider: this, showCollapseAll: true });
  }

  dispose(): void {
    this.view.dispose();
  }

  async getChildren(parent?: OutlineNode): Promise<OutlineNode[]> {
    try {
      const [...children] = await this.server.request("oplens/outline", { parent: parent?.id });
      if (children.length === 1 && children[0]) this.onlyChildren.add(children[0]);
      return children;
    } catch (error) {
      // A server that has crashed asks for the tree to be drawn again once it is back.
      this.server.log(error);
      return [];
    }
  }

  getTreeItem(node: OutlineNode): vscode.TreeItem {
    const item = new vscode.TreeItem(node.label, this.stateOf(node));
    item.id = node.id;
    item.contextValue = node.kind === "op" ? `op.${node.framework}` : node.kind;
    item.iconPath = iconOf(node);
    item.description = [findingsOf(node), node.description].filter(Boolean).join(" · ");
    item.tooltip = [node.label, item.description].filter(Boolean).join("\n");
    if (node.location) {
      const open = [vscode.Uri.parse(node.location.uri), { selection: cursorAt(node.location), preserveFocus: true }];
      item.command = { title: "Go to Source", command: "vscode.open", arguments: open };
    }
    return item;
  }

  /** A lone namespace is open, so that a small project shows its ops at once. */
  private stateOf(node: OutlineNode): vscode.TreeItemCollapsibleState {
    if (!node.hasChildren) return vscode.TreeItemCollapsibleState.None;
    const isOpen = node.kind === "namespace" ? this.onlyChildren.has(node) : node.kind !== "op";
    return isOpen ? vscode.TreeItemCollapsibleState.Expanded : vscode.TreeItemCollapsibleState.Collapsed;
  }
}

function iconOf({ kind, errors, warnings }: OutlineNode): vscode.ThemeIcon {
  if (errors > 0) return new vscode.ThemeIcon("error", new vscode.ThemeColor("list.errorForeground"));
  if (warnings > 0) return new vscode.ThemeIcon("warning", new vscode.ThemeColor("list.warningForeground"));
  return new vscode.ThemeIcon(ICONS[kind]);
}

function findingsOf({ errors, warnings }: OutlineNode): string {
  return Object.entries({ error: errors, warning: warnings })
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => `${count} ${noun}${count === 1 ? "" : "s"}`)
    .join(", ");
}
