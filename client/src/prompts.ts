import * as vscode from "vscode";
import { isRefusal, messageOf } from "./server";

/** Asks until `use` takes the answer. The server's refusal shows under the text, which stays there to be mended. */
export function askUntilAccepted<T>(
  question: Pick<vscode.InputBoxOptions, "title" | "prompt" | "value">,
  use: (answer: string) => Promise<T>,
): Promise<T | undefined> {
  const box = vscode.window.createInputBox();
  box.title = question.title;
  box.prompt = question.prompt;
  box.value = question.value ?? "";
  box.ignoreFocusOut = true;

  return new Promise<T | undefined>((resolve, reject) => {
    box.onDidChangeValue(() => (box.validationMessage = undefined));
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
export function pickOrType<Item extends vscode.QuickPickItem>(
  { title, placeHolder }: Pick<vscode.QuickPickOptions, "title" | "placeHolder">,
  items: readonly Item[],
): Promise<Item | string | undefined> {
  const asTyped: vscode.QuickPickItem = { label: "$(edit) As typed", alwaysShow: true };
  const pick = vscode.window.createQuickPick();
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

/** VS Code makes `[text](command:…)` in a message into a link, and messages quote names from users' files. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}
