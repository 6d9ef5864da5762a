// Bundles the command, the server and the extension into dist/, so that nothing needs installing at run time.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const sourcemap = process.env.OPLENS_SOURCE_MAPS ? "inline" : false;
const common = { outdir: "dist", bundle: true, sourcemap, logLevel: "warning" };
const forNode = {
  ...common,
  platform: "node",
  format: "cjs",
  target: "node20",
  mainFields: ["module", "main"],
  external: ["oplens/package.json", "vscode"],
  // Less text starts sooner. Names are kept, for stack traces and profiles.
  minifyWhitespace: true,
  minifySyntax: true,
  supported: { "dynamic-import": false },
};

/**
 * Two modules are bundles of their own: the command's main one, so that Node's compile cache can hold it, and the
 * language server, so that no other command pays for loading its libraries.
 */
const BUNDLED_APART = { "./main": "./main.js", "./lsp/server": "./server.js" };
const bundleApart = {
  name: "bundle-apart",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/(main|lsp\/server)$/ }, ({ path, kind }) =>
      kind === "dynamic-import" ? { path: BUNDLED_APART[path], external: true } : undefined,
    ),
};

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");

await Promise.all([
  build({
    ...forNode,
    entryPoints: {
      oplens: "server/src/command.ts",
      main: "server/src/main.ts",
      server: "server/src/lsp/server.ts",
      "read-thread": "server/src/workspace/parallel/read-thread.ts",
      extension: "client/src/extension.ts",
    },
    plugins: [bundleApart],
  }),
  build({
    ...common,
    entryPoints: ["coverage.ts", "coverage.css", "page.ts", "page.css"].map(
      (file) => `client/src/webviews/browser/${file}`,
    ),
    outdir: "dist/webviews",
    target: "chrome120",
  }),
  writeSettingsSchema(),
]);

/** The JSON schema that editors check `oplens.json` with comes from the one that the server reads it with. */
async function writeSettingsSchema() {
  const contents = `
    import { toJSONSchema } from "zod/mini";
    import { settingsSchema } from "./server/src/workspace/settings/settings-schema";
    export default toJSONSchema(settingsSchema, { target: "draft-7", io: "input" });`;
  const { outputFiles } = await build({
    ...forNode,
    format: "esm",
    stdin: { contents, resolveDir: "." },
    write: false,
  });
  const { default: schema } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  writeFileSync(
    "dist/oplens.schema.json",
    `${JSON.stringify({ ...schema, allowComments: true, allowTrailingCommas: true }, null, 2)}\n`,
  );
}
