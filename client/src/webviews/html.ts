import { randomUUID } from "node:crypto";

/**
 * A webview's document. No content is written into it: the script gets that in messages and makes text nodes of it.
 * `base` is the address of the script and style sheet, less their endings, and `source` names it in the policy.
 */
export function webviewHtml(base: string, source: string): string {
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    `style-src ${source}`,
    `script-src 'nonce-${nonce}'`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
    <title>OpLens</title>
    <link rel="stylesheet" href="${base}.css">
  </head>
  <body><script nonce="${nonce}" src="${base}.js"></script></body>
</html>`;
}
