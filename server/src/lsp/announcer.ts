import { MessageType, ShowMessageNotification, type ClientCapabilities, type Connection } from "vscode-languageserver";
import { withoutLinks } from "./answer";
import type { Folder } from "./folder";
import type { Notifications } from "./protocol";

/** Views and lenses are refreshed only after this long without a change, and not at each keystroke. */
const QUIET_MS = 250;

/** Sends the editor the news that it does not ask for: that the index has changed, or that a setting is wrong. */
export class Announcer {
  private timer: NodeJS.Timeout | undefined;
  private wasActive = false;
  private readonly problems = new WeakMap<Folder, string | undefined>();

  constructor(
    private readonly connection: Connection,
    private readonly capabilities: ClientCapabilities,
    private readonly isActive: () => boolean,
  ) {}

  indexChanged(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.announce(), QUIET_MS);
  }

  /** A problem is shown once, however often the folder is read again. */
  showProblem(folder: Folder, problem: string | undefined): void {
    if (problem === this.problems.get(folder)) return;
    this.problems.set(folder, problem);
    if (problem === undefined) return;
    const message = `OpLens ignores what is wrong in its settings: ${withoutLinks(problem)}`;
    void this.connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
  }

  private announce(): void {
    const matters = this.wasActive;
    this.wasActive = this.isActive();
    if (!matters && !this.wasActive) return;
    const { codeLens, inlayHint } = this.capabilities.workspace ?? {};
    void Promise.allSettled([
      this.connection.sendNotification("oplens/indexChanged" satisfies keyof Notifications, {}),
      codeLens?.refreshSupport && this.connection.sendRequest("workspace/codeLens/refresh"),
      inlayHint?.refreshSupport && this.connection.languages.inlayHint.refresh(),
    ]);
  }
}
