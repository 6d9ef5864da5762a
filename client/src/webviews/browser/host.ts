import type { Location } from "vscode-languageclient";
import type { FromWebview, ToWebview } from "../messages";
import { element } from "./element";

declare function acquireVsCodeApi(): { postMessage(message: FromWebview): void };

const editor = acquireVsCodeApi();

// Coming back from the source, the editor gives the focus to the page as a whole.
let lastFocused: HTMLElement | undefined;
document.addEventListener("focusin", ({ target }) => {
  if (target instanceof HTMLElement && target !== document.body) lastFocused = target;
});
window.addEventListener("focus", () => {
  if (document.activeElement === document.body) lastFocused?.focus({ preventScroll: true });
});

/** Calls `show` with the first content, and again whenever the extension has newer. */
export function onContent<Content>(show: (content: Content) => void): void {
  const notice = element("p", { class: "outdated", role: "alert" });
  document.body.prepend(notice);
  window.addEventListener("message", ({ data }: MessageEvent<ToWebview<Content>>) => {
    if (data.type === "outdated") notice.textContent = `This is out of date. ${data.reason}`;
    if (data.type !== "show") return;
    notice.textContent = "";
    show(data.content);
  });
  editor.postMessage({ type: "ready" });
}

export function openSource(location: Location): void {
  editor.postMessage({ type: "open", location });
}
