// Bundles the command, the server and the extension into dist/, so that nothing needs installing at run time.
import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";

const entryPoints = Object.entries({ oplens: "server/src/main.ts", extension: "client/src/extension.ts" })
  .filter(([, file]) => existsSync(file))
  .map(([out, file]) => ({ in: file, out }));

mkdirSync("dist", { recursive: true });
await build({
  entryPoints,
  outdir: "dist",
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20",
  mainFields: ["module", "main"],
  external: ["vscode", "oplens/package.json"],
  logLevel: "warning",
});

for (const parser of ["web-tree-sitter/web-tree-sitter.wasm", "tree-sitter-python/tree-sitter-python.wasm"]) {
  copyFileSync(`node_modules/${parser}`, `dist/${basename(parser)}`);
}
