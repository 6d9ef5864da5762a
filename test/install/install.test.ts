import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const ROOT = resolve(__dirname, "../..");

suite("installed into another project", function () {
  this.timeout(900_000);
  let project;

  setup(() => {
    project = mkdtempSync(join(tmpdir(), "oplens-install-"));
    writeFileSync(join(project, "package.json"), '{ "private": true }');
    cpSync(join(__dirname, "sources"), join(project, "sources"), { recursive: true });
  });
  teardown(() => rmSync(project, { recursive: true, force: true }));

  const npm = (cwd, ...args) =>
    execFileSync(process.execPath, [process.env.npm_execpath, ...args], { cwd, stdio: "pipe" });

  /** Each finding needs a file that ships beside the bundle: a catalog. */
  function assertChecks() {
    const command = ["exec", "--offline", "--no", "--", "oplens", "check", "sources", "--format", "json"];
    const run = spawnSync(process.execPath, [process.env.npm_execpath, ...command], { cwd: project, encoding: "utf8" });
    assert.equal(run.status, 1, run.stderr);
    assert.deepEqual(
      JSON.parse(run.stdout).findings.map(({ file, code }) => `${file} ${code}`),
      ["sources/library.py torch/duplicate-library", "sources/ops.cc tf/shadowed-op"],
    );
  }

  test("the tarball runs oplens check", () => {
    npm(ROOT, "pack", "--pack-destination", project);
    const tarball = readdirSync(project).find((file) => file.endsWith(".tgz"));
    npm(project, "install", "--offline", "--no-audit", `./${tarball}`);
    assertChecks();

    const shipped = readdirSync(join(project, "node_modules/oplens"), { recursive: true, encoding: "utf8" });
    assert.ok(shipped.some((file) => /probe.*\.py$/.test(file)));
    assert.deepEqual(
      shipped.filter((file) => file.includes("__pycache__")),
      [],
    );
  });

  test("the git URL of the last commit runs oplens check", () => {
    const commit = execFileSync("git", ["rev-parse", "HEAD"], { cwd: ROOT, encoding: "utf8" }).trim();
    npm(project, "install", "--prefer-offline", "--no-audit", `git+${pathToFileURL(ROOT)}#${commit}`);
    assertChecks();
  });
});
