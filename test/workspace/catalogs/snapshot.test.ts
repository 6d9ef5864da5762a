import assert from "node:assert/strict";
import { readFileSync, readdirSync, realpathSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { relative } from "node:path";
import { UserError } from "../../../server/src/core/errors";
import { takeSnapshot } from "../../../server/src/workspace/catalogs/snapshot";
import { scratchFolder } from "../../support/fixture";

/** A script stands in for the interpreter, and finds the probe's `--out` in `out`. */
function setUp(script) {
  const folder = scratchFolder();
  const [python, out] = [`${scratchFolder()}/python`, `${folder}/catalog.json`];
  const prelude = 'const fs = require("fs"), out = process.argv.find((a) => a.startsWith("--out=")).slice(6);';
  writeFileSync(python, `#!${process.execPath}\n${prelude}\n${script}`, { mode: 0o755 });
  writeFileSync(out, "earlier");
  return { python, out, folder };
}

const WRITE =
  'fs.writeFileSync(out, JSON.stringify({ format: 1, sections: { torch: { version: "9.9", argv: process.argv } } }));';

async function assertFails(options, reason) {
  await assert.rejects(
    takeSnapshot(options),
    (error) => error instanceof UserError && (assert.match(error.message, reason), true),
  );
  assert.deepEqual(
    [readFileSync(`${options.folder}/catalog.json`, "utf8"), readdirSync(options.folder)],
    ["earlier", ["catalog.json"]],
  );
}

(process.platform === "win32" ? suite.skip : suite)("taking a snapshot", () => {
  test("it passes the plug-ins on, makes the folder, and says what it recorded", async () => {
    const { python, folder } = setUp(`${WRITE} console.error("noise\\noplens: A remark.")`);
    const out = `${folder}/new/catalog.json`;
    assert.equal(await takeSnapshot({ python, out, imports: ["a.b"] }), `Recorded torch 9.9 in ${out}. A remark.`);
    assert.ok(JSON.parse(readFileSync(out, "utf8")).sections.torch.argv.includes("--import=a.b"));
  });

  test("the interpreter may be given from the home folder", async () => {
    const { python, out } = setUp(WRITE);
    const fromHome = `~/${relative(realpathSync(homedir()), python)}`;
    assert.match(await takeSnapshot({ python: fromHome, out }), /^Recorded torch 9.9/);
  });

  test("a failed probe gives Python's reason and leaves the earlier catalog whole", () => {
    const traceback =
      'Traceback (most recent call last):\n  File "x.py", line 1\n    import a\nImportError: one\ntwo\n';
    const script = `fs.writeFileSync(out, "{"); console.error(${JSON.stringify(traceback)}); process.exitCode = 1;`;
    return assertFails(setUp(script), /exit status 1 in .*: ImportError: one two$/);
  });

  test("a crash names its signal", () =>
    assertFails(setUp('process.kill(process.pid, "SIGTERM")'), /stopped by SIGTERM/));

  test("a missing interpreter, and a program that is none", async () => {
    const options = setUp("");
    await assertFails({ ...options, python: `${options.python}3` }, /There is no interpreter at/);
    await assertFails(options, /Is it a Python interpreter\?/);
  });

  test("a place that cannot be written", () => {
    const options = setUp(WRITE);
    return assertFails({ ...options, out: `${options.out}/below-a-file.json` }, /^Cannot write/);
  });

  test("cancelling", () => assertFails({ ...setUp(WRITE), signal: AbortSignal.abort() }, /cancelled/));
});
