// Usage: npm run bench [-- NAME…]
// A benchmark is { name, title, run(scratchFolder) }. `run` gives { runs: { LABEL: measurement }, ratios: [{ title,
// value, atMost }] }, or throws Skipped. Exits with 1 if a benchmark fails or misses its target.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import path from "node:path";
import { editingBenchmarks } from "./editing.mjs";
import { headerBenchmarks } from "./header.mjs";
import { historyBenchmarks } from "./history.mjs";
import { Skipped } from "./measure.mjs";
import { scaleBenchmarks } from "./scale.mjs";
import { treeBenchmarks } from "./trees.mjs";

const BENCHMARKS = [
  ...treeBenchmarks,
  ...editingBenchmarks,
  ...scaleBenchmarks,
  ...headerBenchmarks,
  ...historyBenchmarks,
];

const asked = process.argv.slice(2);
const names = BENCHMARKS.map(({ name }) => name);
const unknown = asked.find((name) => !names.includes(name));
if (unknown !== undefined) {
  console.error(`There is no benchmark named ${unknown}. Choose from: ${names.join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.versions.node} on ${cpus().length} × ${cpus()[0]?.model}`);
for (const { name, title, run } of BENCHMARKS) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  console.log(`\n${name}: ${title}`);
  const scratch = mkdtempSync(path.join(tmpdir(), "oplens-bench-"));
  try {
    report(await run(scratch));
  } catch (error) {
    console.log(`  ${error instanceof Skipped ? "skipped" : "FAILED"}: ${error.message}`);
    if (!(error instanceof Skipped)) process.exitCode = 1;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function report({ runs, ratios }) {
  for (const [label, { seconds, peakBytes }] of Object.entries(runs)) {
    const memory = peakBytes === undefined ? "" : `${Math.round(peakBytes / 1e6)} MB`;
    console.log(`  ${label.padEnd(40)}${seconds.toFixed(3).padStart(8)} s${memory.padStart(10)}`);
  }
  for (const { title, value, atMost } of ratios) {
    const target = atMost === undefined ? "" : `, target at most ${atMost}: ${value <= atMost ? "met" : "MISSED"}`;
    console.log(`  ${title}: ${value.toFixed(3)}${target}`);
    if (atMost !== undefined && !(value <= atMost)) process.exitCode = 1;
  }
}
