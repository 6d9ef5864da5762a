import type { Location } from "vscode-languageclient";
import type { CoverageMatrix, Page } from "../../../server/src/lsp/protocol";

/** What each webview shows. Its name is also that of its script and style sheet. */
export interface Contents {
  readonly page: Pick<Page, "title" | "signature" | "sections">;
  readonly coverage: readonly CoverageMatrix[];
}

export type ToWebview<Content> =
  | { readonly type: "show"; readonly content: Content }
  /** What is shown could not be brought up to date. */
  | { readonly type: "outdated"; readonly reason: string };

export type FromWebview = { readonly type: "ready" } | { readonly type: "open"; readonly location: Location };
