import * as vscode from "vscode";
import { isRefusal, messageOf } from "./server";

type TextQuestion = Pick<vscode.InputBoxOptions, "title" | "prompt" | "value" | "placeHolder">;

/** Asks until `use` takes the answer. The server's refusal shows under the text, which stays there to be mended. */
export function askUntilAccepted<T>(
  question: TextQuestion,
  use: (answer: string) => Promise<T>,
): Promise<T | undefined> {
  const box = vscode.window.createInputBox();
  box.title = question.title;
  box.prompt = question.prompt;
  box.placeholder = question.placeHolder;
  box.value = question.value ?? "";
  box.ignoreFocusOut = true;

  return new Promise<T | undefined>((resolve, reject) => {
    box.onDidChangeValue(() => (box.validationMessage = undefined));
    box.onDidHide(() => resolve(undefined));
    box.onDidAccept(() => {
      if (box.busy) return;
      box.busy = true;
      use(box.value.trim()).then(resolve, (error: Error) => {
        box.busy = false;
        if (isRefusal(error)) box.validationMessage = withoutLinks(messageOf(error));
        else reject(error);
      });
    });
    box.show();
  }).finally(() => box.dispose());
}

/** A list to pick from, in which whatever is typed can be picked too. */
export function pickOrType<Item extends vscode.QuickPickItem>(
  { title, placeHolder }: TextQuestion,
  items: readonly Item[],
  fromText: (text: string) => Item,
): Promise<Item | undefined> {
  const pick = vscode.window.createQuickPick<Item>();
  pick.title = title;
  pick.placeholder = placeHolder;
  pick.items = items;

  return new Promise<Item | undefined>((resolve) => {
    pick.onDidChangeValue((value) => {
      const text = value.trim();
      const isListed = text === "" || items.some(({ label }) => label.toLowerCase().includes(text.toLowerCase()));
      const wanted = isListed ? items : [fromText(text)];
      // Setting the items again would move the highlight, and send thousands of them at each keystroke.
      if (!isListed || pick.items.length !== items.length || pick.items[0] !== items[0]) pick.items = wanted;
    });
    pick.onDidAccept(() => resolve(pick.selectedItems[0]));
    pick.onDidHide(() => resolve(undefined));
    pick.show();
  }).finally(() => pick.dispose());
}

/** VS Code makes `[text](command:…)` in a message into a link, and messages quote names from users' files. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}
