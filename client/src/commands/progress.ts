import * as vscode from "vscode";

/** Shows a notification while the work goes on. Its Cancel button ends the command without a word. */
export function withProgress<T>(title: string, work: (token: vscode.CancellationToken) => Promise<T>): Thenable<T> {
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(
    options,
    (_progress, token) =>
      new Promise<T>((resolve, reject) => {
        token.onCancellationRequested(() => reject(new vscode.CancellationError()));
        work(token).then(resolve, reject);
      }),
  );
}
