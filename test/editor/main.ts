// Runs suite/ inside one launch of a real VS Code that has the packaged extension installed.
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { build } from "esbuild";
import { findEditor } from "./launch/editors";
import { createProfile, ROOT } from "./launch/profile";
import { isEditorRequired } from "./launch/programs";

const TIME_LIMIT_MS = 30 * 60_000;
/** In the project, so that the suite finds its packages. Pictures of failed tests stay here. */
const SUITE = join(ROOT, "out/editor");
const REPORT = join(SUITE, "report.jsonl");

const HOW_TO_GET_ONE = `No editor was found for the editor tests. Install desktop VS Code (or name it in OPLENS_VSCODE), or
Chromium and code-server: micromamba create -p DIR -c conda-forge code-server, and OPLENS_CODE_SERVER=DIR/bin/code-server.`;

async function main() {
  const editor = findEditor();
  if (!editor) {
    console.log(HOW_TO_GET_ONE);
    return finish({ passed: 0, failed: Number(isEditorRequired), skipped: Number(!isEditorRequired) });
  }

  console.log(`  In ${editor.name}; starting it takes a while\n`);
  await buildSuite();
  const profile = createProfile();
  process.on("exit", () => rmSync(profile.folder, { recursive: true, force: true, maxRetries: 5 }));
  process.on("SIGINT", () => process.exit(130));
  const workspaceFile = join(profile.folder, "workspace/tests.code-workspace");
  cpSync(join(__dirname, "workspace"), join(profile.folder, "workspace"), { recursive: true });

  const debuggingPort = await freePort();
  const env = { OPLENS_DEBUGGING_PORT: String(debuggingPort), OPLENS_EDITOR_REPORT: REPORT };
  const timeUp = new Promise((_, reject) => setTimeout(reject, TIME_LIMIT_MS, new Error("The time limit passed.")));
  const run = editor.run({ profile, workspaceFile, suite: SUITE, debuggingPort, env });
  await Promise.race([run, timeUp]).catch(console.error);
  finish(printReport());
}

async function buildSuite() {
  rmSync(SUITE, { recursive: true, force: true });
  await build({
    entryPoints: ["index.ts", "*.test.ts"].map((pattern) => join(__dirname, "suite", pattern).replaceAll("\\", "/")),
    outdir: SUITE,
    bundle: true,
    packages: "external",
    platform: "node",
    logLevel: "warning",
  });
  const manifest = { name: "suite", publisher: "oplens", version: "0.0.0", engines: { vscode: "*" } };
  writeFileSync(join(SUITE, "package.json"), JSON.stringify(manifest));
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

function printReport() {
  const lines = existsSync(REPORT) ? readFileSync(REPORT, "utf8").trim().split("\n") : [];
  const results = lines.map((line) => JSON.parse(line));
  if (results.at(-1)?.outcome === "end") results.pop();
  else results.push({ outcome: "failed", title: "The suite did not run to its end." });

  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { outcome, title, error } of results) {
    counts[outcome]++;
    console.log(`    ${{ passed: "✔", failed: "✘", skipped: "-" }[outcome]} ${title}${error ? `\n\n${error}\n` : ""}`);
  }
  console.log();
  return counts;
}

function finish(counts) {
  if (process.env.OPLENS_TEST_COUNTS) writeFileSync(process.env.OPLENS_TEST_COUNTS, JSON.stringify(counts));
  process.exit(counts.failed > 0 ? 1 : 0);
}

void main();
