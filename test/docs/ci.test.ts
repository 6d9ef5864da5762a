import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { OPLENS } from "../support/command";
import { scratchFolder, writeFiles, writeFixture } from "../support/fixture";
import { commit, git } from "../support/repository";

const read = (file) => readFileSync(path.join(__dirname, "../..", file), "utf8");
const DEFINITION = 'TORCH_LIBRARY(demo, m) { m.def("scale(Tensor x) -> Tensor"); }\n';
const kernel = (op) => `TORCH_LIBRARY_IMPL(demo, CUDA, m) { m.impl("${op}", f); }\n`;

/** Runs the page's steps as GitHub would, for a pull request to a project that has an error already. */
function runSteps(edits) {
  const origin = writeFixture({ "ops.cpp": DEFINITION, "k.cpp": kernel("scale"), "old.cpp": kernel("gone") });
  commit(origin);
  git(origin, "checkout", "-b", "topic");
  writeFiles(origin, edits);
  commit(origin);
  git(origin, "checkout", "main");
  git(origin, "merge", "--no-ff", "topic");
  const cwd = scratchFolder();
  git(cwd, "clone", "--depth=2", pathToFileURL(origin).href, ".");

  const env = { ...process.env, GITHUB_STEP_SUMMARY: `${scratchFolder()}/summary.md` };
  const oplens = `oplens() { "${process.execPath}" "${OPLENS}" "$@"; }`;
  const steps = [...read("docs/ci.md").matchAll(/run: (oplens .*)/g)].map(([, step]) => `${oplens}; ${step}`);
  const statuses = steps.map((step) => spawnSync("sh", ["-ec", step], { cwd, env }).status);
  return { statuses, summary: readFileSync(env.GITHUB_STEP_SUMMARY, "utf8") };
}

suite("docs/ci.md", () => {
  test("its jobs pass where a pull request brings no finding, and summarize a lost kernel", () => {
    const { statuses, summary } = runSteps({ "k.cpp": "" });
    assert.deepEqual(statuses, [0, 0, 0]);
    assert.match(summary, /### Breaking\n\n- `demo::scale`: CUDA kernel f lost/);
  });

  test("only the check for new findings fails where it brings one", () => {
    assert.deepEqual(runSteps({ "new.cpp": kernel("scael") }).statuses, [0, 1, 0]);
  });
});
