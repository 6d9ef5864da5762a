import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { isRefusal, messageOf } from "./server";

const WEBVIEW_FOCUS_MS = 200;

export async function pickOne<Item extends vscode.QuickPickItem>(
  items: readonly Item[],
  options: vscode.QuickPickOptions,
): Promise<Item | undefined> {
  return vscode.window.showQuickPick(items, { ...options, ...(await settledFocus()) });
}

export async function pickSeveral<Item extends vscode.QuickPickItem>(
  items: readonly Item[],
  options: vscode.QuickPickOptions,
): Promise<Item[] | undefined> {
  return vscode.window.showQuickPick(items, { ...options, ...(await settledFocus()), canPickMany: true });
}

export async function ask(question: vscode.InputBoxOptions): Promise<string | undefined> {
  await settledFocus();
  return vscode.window.showInputBox({ ...question, ignoreFocusOut: true });
}

/** Asks until `use` takes the answer. The server's refusal shows under the text, which stays there to be mended. */
export async function askUntilAccepted<T>(
  question: Pick<vscode.InputBoxOptions, "title" | "prompt" | "value">,
  use: (answer: string) => Promise<T>,
  refusal?: Error,
): Promise<T | undefined> {
  await settledFocus();
  const box = vscode.window.createInputBox();
  box.title = question.title;
  box.prompt = question.prompt;
  box.value = question.value ?? "";
  box.ignoreFocusOut = true;
  box.validationMessage = refusal && withoutLinks(messageOf(refusal));

  return new Promise<T | undefined>((resolve, reject) => {
    box.onDidChangeValue((value) => value === question.value || (box.validationMessage = undefined));
    box.onDidHide(() => resolve(undefined));
    box.onDidAccept(() => {
      if (box.busy) return;
      box.busy = true;
      use(box.value.trim()).then(resolve, (error: unknown) => {
        box.busy = false;
        if (isRefusal(error)) box.validationMessage = withoutLinks(messageOf(error));
        else reject(new Error(messageOf(error), { cause: error }));
      });
    });
    box.show();
  }).finally(() => box.dispose());
}

/** A list to pick from, whose last entry stands for whatever is typed. */
export async function pickOrType<Item extends vscode.QuickPickItem>(
  { title, placeHolder }: Pick<vscode.QuickPickOptions, "title" | "placeHolder">,
  items: readonly Item[],
): Promise<Item | string | undefined> {
  const asTyped: vscode.QuickPickItem = { label: "$(edit) As typed", alwaysShow: true };
  const { ignoreFocusOut } = await settledFocus();
  const pick = vscode.window.createQuickPick();
  pick.ignoreFocusOut = ignoreFocusOut;
  pick.title = title;
  pick.placeholder = placeHolder;
  pick.items = [...items, asTyped];

  return new Promise<Item | string | undefined>((resolve) => {
    pick.onDidAccept(() => {
      const answer = items.find((item) => item === pick.selectedItems[0]) ?? pick.value.trim();
      if (answer !== "") resolve(answer);
    });
    pick.onDidHide(() => resolve(undefined));
    pick.show();
  }).finally(() => pick.dispose());
}

/**
 * When the palette or a prompt closes over a webview, VS Code waits 50 ms and then tells the webview to take the focus.
 * That would dismiss a prompt that opened meanwhile, so each one awaits this first.
 */
async function settledFocus(): Promise<{ ignoreFocusOut: boolean }> {
  const isOverWebview = vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputWebview;
  if (isOverWebview) await setTimeout(WEBVIEW_FOCUS_MS);
  // On a busy machine the message may be later still.
  return { ignoreFocusOut: isOverWebview };
}

/** VS Code makes `[text](command:…)` in a message into a link, and messages quote names from users' files. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}
