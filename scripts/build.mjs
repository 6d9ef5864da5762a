// Bundles the command, the server and the extension into dist/, so that nothing needs installing at run time.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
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

/** The language server is a bundle of its own, so that no other command pays for loading its libraries. */
const serverApart = {
  name: "server-apart",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/lsp\/server$/ }, () => ({ path: "./server.js", external: true })),
};

mkdirSync("dist", { recursive: true });
// The engine tells bytecode of an earlier build only by the length of its source.
for (const name of readdirSync("dist")) if (name.endsWith(".cache")) rmSync(`dist/${name}`);

await Promise.all([
  build({
    ...forNode,
    entryPoints: {
      oplens: "server/src/launch/command.ts",
      thread: "server/src/launch/thread.ts",
      main: "server/src/main.ts",
      server: "server/src/lsp/server.ts",
      "read-thread": "server/src/workspace/read-thread.ts",
      extension: "client/src/extension.ts",
    },
    plugins: [serverApart],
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
await writeCodeCaches();

/** In a process of its own, since it changes the engine's flags. */
async function writeCodeCaches() {
  const { outputFiles } = await build({ ...forNode, entryPoints: ["server/src/launch/write-caches.ts"], write: false });
  execFileSync(process.execPath, { input: outputFiles[0].text });
}

/** The JSON schema that editors check `oplens.json` with comes from the one that the server reads it with. */
async function writeSettingsSchema() {
  const contents = `
    import { toJSONSchema } from "zod/mini";
    import { settingsSchema } from "./server/src/workspace/settings-schema";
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
