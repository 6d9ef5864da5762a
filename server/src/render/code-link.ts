import { pathToFileURL } from "node:url";

/** The page that explains the codes, from the package's root. Each code is a heading there. */
export const FINDINGS_PAGE = "docs/findings.md";

export function codeLink(page: string, code: string): string {
  return `${pathToFileURL(page).href}#${code.replace("/", "")}`;
}
