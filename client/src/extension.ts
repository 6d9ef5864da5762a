import type * as vscode from "vscode";
import { registerCommands } from "./commands";
import { Server } from "./server";
import { OperatorsView } from "./views/operators";
import { StatusItem } from "./views/status-item";
import { Panels } from "./webviews/panels";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context.asAbsolutePath("dist/oplens.js"));
  const panels = new Panels(context.extensionUri, server);
  context.subscriptions.push(
    panels,
    new OperatorsView(server),
    new StatusItem(server),
    ...registerCommands({ context, server, panels }),
  );
  server.start();
}

export function deactivate(): Promise<void> | undefined {
  return server?.dispose();
}
