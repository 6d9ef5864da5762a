import type * as vscode from "vscode";
import type { Server } from "../server";
import type { Panels } from "../webviews/panels";

/** What a command has to work with. */
export interface Services {
  readonly context: vscode.ExtensionContext;
  readonly server: Server;
  readonly panels: Panels;
}
