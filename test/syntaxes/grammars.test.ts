import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import path from "node:path";

const runner = require.resolve("vscode-tmgrammar-test/dist/unit.js");
const filesIn = (folder) => readdirSync(path.join(__dirname, folder)).map((name) => path.join(__dirname, folder, name));

// The grammars, and where they are injected, come from the manifest, so that is tested too.
suite("grammars", () => {
  for (const sample of filesIn("samples")) {
    test(path.basename(sample), () => {
      const hosts = filesIn("hosts").flatMap((host) => ["--grammar", host]);
      const manifest = require.resolve("oplens/package.json");
      const args = [runner, "--config", manifest, ...hosts, path.basename(sample)];
      const run = spawnSync(process.execPath, args, { cwd: path.dirname(sample), encoding: "utf8" });
      assert.equal(run.status, 0, run.stdout + run.stderr);
      assert.match(run.stdout, /run successfuly/);
    });
  }
});
