import * as vscode from "vscode";
import { withoutLinks } from "../prompts";
import { isRefusal, messageOf } from "../server";
import { checkModel } from "./check-model";
import { compareWithRevision } from "./compare";
import { openExamples } from "./examples";
import { addAutograd, addFake, addKernel, newOperator } from "./generate";
import { generateHeader, generateOpsList } from "./selection";
import type { Services } from "./services";
import { snapshot } from "./snapshot";
import { selectCatalog } from "./catalog";
import { selectConfiguration, showStatusMenu, showUnread } from "./status";
import { resolveCall, showCoverage, showDispatchTable, showReadiness, whatIfTable } from "./tables";

type Command = (services: Services, ...args: never[]) => unknown;

const COMMANDS: Record<string, Command> = {
  showDispatchTable,
  resolveCall,
  whatIfTable,
  showCoverage,
  showReadiness,
  checkModel,
  compareWithRevision,
  newOperator,
  addKernel,
  addFake,
  addAutograd,
  generateHeader,
  generateOpsList,
  snapshot,
  selectConfiguration,
  selectCatalog,
  showUnread,
  showStatusMenu,
  openExamples,
  showLog: ({ server }) => server.showLog(),
  restartServer: ({ server }) => server.restart(),
};

export function registerCommands(services: Services): vscode.Disposable[] {
  return Object.entries(COMMANDS).map(([name, command]) =>
    vscode.commands.registerCommand(`oplens.${name}`, async (...args: never[]) => {
      try {
        await command(services, ...args);
      } catch (error) {
        if (error instanceof vscode.CancellationError) return;
        if (!isRefusal(error)) services.server.log(error);
        void vscode.window.showErrorMessage(withoutLinks(messageOf(error)));
      }
    }),
  );
}
