import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { packagedFile } from "../../server/src/workspace/paths";
import { writeFixture } from "../support/fixture";

/** In a process of its own, since the flags hold for all of it. */
function rejects(bundle, { tuned = false } = {}) {
  const script = `
    const { compile } = require("./server/src/launch/code-cache");
    if (${tuned}) require("./server/src/workspace/engine-tuning").tuneForTwoThreads();
    process.stdout.write(String(compile(process.argv[1]).cachedDataRejected));`;
  const options = { cwd: packagedFile("."), encoding: "utf8" } as const;
  return execFileSync(process.execPath, ["--require=tsx/cjs", "--eval", script, bundle], options);
}

suite("the build's bytecode", () => {
  test("is taken for the command", () => {
    assert.equal(rejects(packagedFile("dist/main.js")), "false");
  });

  test("is taken for the second thread, which starts under other flags", () => {
    assert.equal(rejects(packagedFile("dist/read-thread.js"), { tuned: true }), "false");
  });

  test("is not needed", () => {
    const alone = `${writeFixture({})}/main.js`;
    cpSync(packagedFile("dist/main.js"), alone);
    assert.equal(rejects(alone), "undefined");
  });
});
