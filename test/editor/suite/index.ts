import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";

/** The entry point that VS Code calls in its extension host. The files run in the order of their numbers. */
export async function run(): Promise<void> {
  const report = (line: object) => appendFileSync(process.env.OPLENS_EDITOR_REPORT, `${JSON.stringify(line)}\n`);
  try {
    await runFiles(report);
  } catch (error) {
    report({ outcome: "failed", title: "Loading the suite", error: error.stack });
  }
  report({ outcome: "end" });
}

async function runFiles(report: (line: object) => void) {
  const address = `http://127.0.0.1:${process.env.OPLENS_DEBUGGING_PORT}`;
  const browser = await chromium.connectOverCDP(address, { timeout: 120_000 });
  const [page] = browser.contexts().flatMap((context) => context.pages());
  page.setDefaultTimeout(60_000);
  globalThis.workbenchPage = page;

  const { default: Mocha } = await import("mocha");
  const mocha = new Mocha({ ui: "tdd", timeout: 240_000, reporter: class {} });
  for (const file of readdirSync(__dirname).sort()) if (file.endsWith(".test.js")) mocha.addFile(join(__dirname, file));
  // The first suite adds the folders and the trust that the others need.
  if (process.env.OPLENS_EDITOR_GREP) mocha.grep(new RegExp(`^Start:|${process.env.OPLENS_EDITOR_GREP}`));

  await new Promise((done) =>
    mocha
      .run(done)
      .on("pass", (test) => report({ outcome: "passed", title: test.fullTitle() }))
      .on("pending", (test) => report({ outcome: "skipped", title: test.fullTitle() }))
      .on("fail", (test, error) => report({ outcome: "failed", title: test.fullTitle(), error: error.stack })),
  );
}
