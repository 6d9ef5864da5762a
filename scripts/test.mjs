// Runs the suites that are named, or by default those that need no framework and no registry, and sums them up.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const MOCHA = "node_modules/mocha/bin/mocha.js";
const mocha = (...args) => [MOCHA, "--reporter", "./scripts/counting-reporter.mjs", "--forbid-only", ...args];
const elsewhere = ["editor", "live", "install", "cases"].flatMap((folder) => ["--ignore", `test/${folder}/**`]);

const SUITES = {
  unit: [mocha("test/**/*.test.ts", ...elsewhere)],
  editor: [mocha("test/editor/browser/*.test.ts"), ["--import=tsx", "test/editor/main.ts"]],
  frameworks: [mocha("test/live/**/*.test.ts")],
  install: [mocha("test/install/*.test.ts")],
};

const names = process.argv.length > 2 ? process.argv.slice(2) : ["unit", "editor"];
const unknown = names.find((name) => !Object.hasOwn(SUITES, name));
if (unknown) {
  console.error(`There is no suite "${unknown}". Choose from ${Object.keys(SUITES).join(", ")}.`);
  process.exit(2);
}

const total = { passed: 0, failed: 0, skipped: 0 };
for (const args of names.flatMap((name) => SUITES[name])) {
  for (const [outcome, count] of Object.entries(run(args))) total[outcome] += count;
}
console.log(`${total.passed} passed, ${total.failed} failed, ${total.skipped} skipped`);
process.exitCode = total.failed > 0 ? 1 : 0;

/** A run that ends badly counts as a failure even where no test did, as when a file cannot be loaded. */
function run(args) {
  const folder = mkdtempSync(join(tmpdir(), "oplens-counts-"));
  const file = join(folder, "counts.json");
  const env = { ...process.env, OPLENS_TEST_COUNTS: file };
  const { status } = spawnSync(process.execPath, args, { stdio: "inherit", env });
  try {
    const counts = JSON.parse(readFileSync(file, "utf8"));
    return status === 0 ? counts : { ...counts, failed: Math.max(counts.failed, 1) };
  } catch {
    return { failed: 1 };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
